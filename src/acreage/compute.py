"""Compiled kernels, and the threads that a job may use."""

import os
from collections.abc import Callable
from typing import TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile with numba, once per installation."""
    import numba

    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def threads() -> int:
    """Snakemake sets OMP_NUM_THREADS to each job's share; alone, a step uses every core."""
    return int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)

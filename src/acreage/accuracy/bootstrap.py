"""95% intervals by resampling whole units, for scores that are made of sums."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from acreage.arrays import Array

_DRAWS = 500
_LEAST_UNITS = 5

Scores = Mapping[str, float | None]


def intervals(sums: Any, score: Callable[[Array], Scores]) -> dict[str, list[float] | None]:
    """`sums` has a row for each unit, and may be sparse. `score` takes their total."""
    count, random = sums.shape[0], np.random.default_rng(0)
    found: dict[str, list[float] | None] = dict.fromkeys(score(np.ones(count) @ sums))
    if count >= _LEAST_UNITS:
        draws = (
            np.bincount(random.integers(count, size=count), minlength=count) for _ in range(_DRAWS)
        )
        scored = [score(weights @ sums) for weights in draws]
        for name in found:
            known = [value for scores in scored if (value := scores[name]) is not None]
            if 2 * len(known) > _DRAWS:
                found[name] = np.quantile(known, (0.025, 0.975)).tolist()
    return found

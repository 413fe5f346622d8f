"""Median and mean along the first axis of uint16 values, leaving out zeros."""

from functools import cache

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel

# Pixels sorted together; with a few dozen dates they stay in the first-level cache.
_BLOCK = 1024


def masked_median(stack: Array) -> Array:
    """Between two middle values, their mean, rounded up. 0 where there is none."""
    flat = np.ascontiguousarray(stack).reshape(len(stack), -1)
    return _median(flat, _sorting_network(len(stack))).reshape(stack.shape[1:])


def masked_mean(stack: Array) -> Array:
    count = np.count_nonzero(stack, axis=0)
    mean: Array = (stack.sum(axis=0, dtype=np.int64) + count // 2) // np.maximum(count, 1)
    return mean.astype(np.uint16)


@cache
def _sorting_network(size: int) -> Array:
    """The pairs of Batcher's odd-even merge sort."""
    pairs = []
    for run in (2**power for power in range(max(size - 1, 0).bit_length())):
        step = run
        while step:
            for start in range(step % run, size - step, 2 * step):
                for low in range(start, min(start + step, size - step)):
                    if low // (2 * run) == (low + step) // (2 * run):
                        pairs.append((low, low + step))
            step //= 2
    return np.array(pairs, np.int64).reshape(-1, 2)


@kernel
def _median(stack: Array, network: Array) -> Array:
    # Every loop over a block is free of branches and stays in 16 bits, so it is vectorised.
    dates, pixels = stack.shape
    median = np.empty(pixels, np.uint16)
    block = np.empty((dates, _BLOCK), np.uint16)
    ranks = np.empty(_BLOCK, np.uint16)
    lower = np.empty(_BLOCK, np.uint16)
    upper = np.empty(_BLOCK, np.uint16)
    for start in range(0, pixels, _BLOCK):
        size = min(_BLOCK, pixels - start)
        ranks[:] = dates  # plus the zeros, which sort first: twice the upper middle's rank
        for date in range(dates):
            source, row = stack[date, start : start + size], block[date]
            for i in range(size):
                row[i] = source[i]
                ranks[i] += source[i] == 0
        for pair in range(len(network)):
            low, high = block[network[pair, 0]], block[network[pair, 1]]
            for i in range(size):
                low[i], high[i] = min(low[i], high[i]), max(low[i], high[i])
        lower[:] = 0
        upper[:] = 0
        for date in range((dates - 1) // 2, dates):
            row, twice = block[date], np.uint16(2 * date)
            for i in range(size):
                value, rank, below, above = row[i], ranks[i], lower[i], upper[i]
                lower[i] = value if rank > twice else below
                upper[i] = value if rank >= twice else above
        out = median[start : start + size]
        for i in range(size):
            out[i] = (np.uint32(lower[i]) + np.uint32(upper[i]) + np.uint32(1)) >> np.uint32(1)
    return median

"""Variance, energy, entropy and homogeneity of a sliding grey-level co-occurrence matrix.

Each pixel of the window is paired with its neighbour in each direction, both ways round, and all
pairs go into one matrix. Sums are integers, so a pixel's value does not depend on where the
sliding began.
"""

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel

DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1))
MISSING = 255
# Grey levels divide reflectance from 0 to 0.64 evenly, the same in every tile and period.
_BRIGHTEST_CODE = 6400
_ONE = 2**24  # fixed point
_SQUARES_BITS = 23


def grey_levels(codes: Array, levels: int) -> Array:
    grey = np.minimum(codes.astype(np.int32) * levels // _BRIGHTEST_CODE, levels - 1)
    return np.where(codes == 0, MISSING, grey).astype(np.uint8)


def halo(window_px: int) -> int:
    return window_px // 2 + 1


def texture(
    grey: Array, window_px: int, levels: int, directions: tuple[tuple[int, int], ...] = DIRECTIONS
) -> Array:
    """[measure, row, column], without the halo. NaN where the pixel is missing or has no pair."""
    most = window_px**2 * len(directions) + 1
    counts = np.arange(2 * most + 2)
    # What a cell adds to the sums of c·log2(c) and c², packed so that one addition updates both.
    cell = np.rint(counts * np.log2(np.maximum(counts, 1)) * _ONE).astype(np.int64)
    cell = (cell << _SQUARES_BITS) + counts**2
    # A pair of two levels raises two cells by one; a pair of one level raises one cell by two.
    steps = np.concatenate([2 * np.diff(cell[: most + 1]), np.diff(cell[::2]), np.zeros(most, int)])
    empty = np.append(np.eye(levels, dtype=np.uint16).ravel() * most, 2 * most).astype(np.uint16)
    closeness = np.rint(_ONE / (1 + np.arange(256) ** 2)).astype(np.int64)
    log2 = np.log2(np.maximum(counts, 1))
    offsets = np.array(directions, np.int64)
    return _slide(grey.astype(np.int16), window_px, levels, offsets, steps, empty, closeness, log2)


@kernel
def _slide(
    grey: Array,
    size: int,
    levels: int,
    offsets: Array,
    steps: Array,
    empty: Array,
    closeness: Array,
    log2: Array,
) -> Array:
    height, width = grey.shape[0] - size - 1, grey.shape[1] - size - 1
    span, ways = width + size - 1, len(offsets)
    measures = np.empty((4, height, width), np.float32)
    # The last `size` rows of pairs, and their sums down each column.
    pairs = np.empty((span, size * ways), np.uint16)
    rows = np.zeros((size, span, 4), np.int64)
    columns = np.zeros((span, 4), np.int64)
    cells = empty.copy()
    for y in range(height + size - 1):
        slot = y % size
        for x in range(span):
            a = grey[y + 1, x + 1]
            count = total = squares = close = 0
            for way in range(ways):
                b = grey[y + 1 + offsets[way, 0], x + 1 + offsets[way, 1]]
                pair = levels * levels
                if a != MISSING and b != MISSING:
                    pair = min(a, b) * levels + max(a, b)
                    count += 2
                    total += a + b
                    squares += a * a + b * b
                    close += closeness[np.uint64(abs(a - b))]
                pairs[x, slot * ways + way] = pair
            for term, value in enumerate((count, total, squares, close)):
                columns[x, term] += value - rows[slot, x, term]
                rows[slot, x, term] = value
        row = y - size + 1
        if row < 0:
            continue
        cells[:] = empty
        packed = count = total = squares = close = 0
        for x in range(span):
            for k in range(size * ways):
                held = cells[pairs[x, k]]
                packed += steps[held]
                cells[pairs[x, k]] = held + 1
            count += columns[x, 0]
            total += columns[x, 1]
            squares += columns[x, 2]
            close += columns[x, 3]
            col = x - size + 1
            if col < 0:
                continue
            known = count > 0 and grey[row + size // 2 + 1, col + size // 2 + 1] != MISSING
            share = 1 / count if known else np.nan
            measures[0, row, col] = (squares * count - total * total) * share * share
            measures[1, row, col] = (packed & (2**_SQUARES_BITS - 1)) * share * share
            measures[2, row, col] = log2[count] - (packed >> _SQUARES_BITS) * (share / _ONE)
            measures[3, row, col] = close * (2 * share / _ONE)
            for k in range(size * ways):
                held = np.uint16(cells[pairs[col, k]] - 1)
                packed -= steps[held]
                cells[pairs[col, k]] = held
            count -= columns[col, 0]
            total -= columns[col, 1]
            squares -= columns[col, 2]
            close -= columns[col, 3]
    return measures

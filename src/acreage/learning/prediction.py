"""Prediction in overlapping windows, anchored to the region's grid and blended."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from acreage.arrays import Array
from acreage.config.fields import Prediction
from acreage.grid import Window
from acreage.io.tiles import BLOCK_PX
from acreage.learning.image import has_data


def encode(probabilities: Array) -> Array:
    """As 1 to 255, since 0 is no data."""
    codes: Array = np.rint(1 + 254 * probabilities).astype(np.uint8)
    return codes


def decode(codes: Array) -> Array:
    """No data comes out below 0."""
    probabilities: Array = (codes.astype(np.float32) - 1) / 254
    return probabilities


def predict_tile(
    predict: Callable[[Array], Array],
    read: Callable[[Window], Array],
    layers: int,
    tile: Window,
    parts: list[Window],
    settings: Prediction,
) -> Iterator[tuple[Window, Array]]:
    """Encoded probabilities of `parts` of a tile, which come row by row."""
    size, overlap = settings.window_px, settings.overlap_px
    stride = size - overlap
    # A smooth cross-fade: where two windows overlap, their weights add up to 1.
    inward = np.minimum(np.arange(size), np.arange(size)[::-1]) + 0.5
    fade = np.sin(np.pi / 2 * (inward / max(overlap, 0.5)).clip(max=1)) ** 2
    weights = np.outer(fade, fade).astype(np.float32)

    @lru_cache(maxsize=(tile.width // stride + 3) * (BLOCK_PX // stride + 3))
    def weighted(window: Window) -> Array | None:
        image = read(window)
        if not (known := has_data(image)).any():
            return None
        values: Array = np.concatenate([predict(image), known[None]]) * weights
        return values

    for part in parts:
        total = np.zeros((layers + 1, *part.shape), np.float32)
        reach = Window.between(part.row - overlap, part.col - overlap, part.bottom, part.right)
        for cell in reach.cells(stride):
            # No window starts before the grid, so the first has no neighbour to fade into.
            window = Window(cell.row, cell.col, size, size)
            if min(cell.row, cell.col) >= 0 and (values := weighted(window)) is not None:
                common = window & part
                total[common.within(part)] += values[common.within(window)]
        known = total[-1] > 0
        yield part, encode(total[:-1] / np.where(known, total[-1], 1) * known) * known

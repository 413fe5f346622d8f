"""Field interiors, found window by window as pieces, and joined across windows and tiles."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from acreage.arrays import Array
from acreage.grid import Grid, Window


class Pieces(NamedTuple):
    """Of one window or tile. Piece n of the raster is row n - 1 of the first four arrays."""

    first_pixel: Array  # counted along the grid's rows
    area_px: Array
    cropland_px: Array
    bounds: Array  # row, column, bottom, right
    # Both sides of a pixel edge on a window's border give it the same key.
    seam_key: Array
    seam_piece: Array


def describe(numbers: Array, cropland: Array, window: Window, grid: Grid) -> Pieces:
    """`numbers` counts pieces from 1 without gaps."""
    count = int(numbers.max())
    boxes = ndimage.find_objects(numbers)
    bounds = np.array([(r.start, c.start, r.stop, c.stop) for r, c in boxes], int).reshape(-1, 4)
    first_col = [c.start + (numbers[r.start, c] == n).argmax() for n, (r, c) in enumerate(boxes, 1)]
    bounds += (window.row, window.col) * 2
    stride = grid.width + 1
    rows, cols = np.arange(window.row, window.bottom), np.arange(window.col, window.right)
    keys = np.concatenate(
        [2 * (row * stride + cols) for row in (window.row, window.bottom)]
        + [2 * (rows * stride + col) + 1 for col in (window.col, window.right)]
    )
    sides = np.concatenate([numbers[0], numbers[-1], numbers[:, 0], numbers[:, -1]]).astype(int)
    return Pieces(
        bounds[:, 0] * grid.width + np.array(first_col, int) + window.col,
        np.bincount(numbers.ravel(), minlength=count + 1)[1:],
        np.bincount(numbers[cropland], minlength=count + 1)[1:],
        bounds,
        keys[sides > 0],
        sides[sides > 0] - 1,
    )


def concatenate(parts: Iterable[Pieces]) -> Pieces:
    renumbered, count = [], 0
    for part in parts:
        renumbered.append(part._replace(seam_piece=part.seam_piece + count))
        count += len(part.area_px)
    return Pieces(*map(np.concatenate, zip(*renumbered, strict=True)))


class Stitched(NamedTuple):
    field_of_piece: Array  # 0 for a piece that belongs to no field
    first_pixel: Array  # of field 1, 2 and so on
    bounds: Array


def stitch(pieces: Pieces, min_area_px: int) -> Stitched:
    """Fields are numbered by their first pixel, so the tiling does not show in their ids.
    Those too small, or mostly outside the cropland, are dropped."""
    size = len(pieces.area_px)
    order = np.argsort(pieces.seam_key)
    keys, sides = pieces.seam_key[order], pieces.seam_piece[order]
    met = np.flatnonzero(keys[1:] == keys[:-1])
    graph = coo_array((np.ones(len(met), bool), (sides[met], sides[met + 1])), shape=(size, size))
    count, whole = connected_components(graph, directed=False)

    lows = np.full((count, 3), np.iinfo(np.int64).max)
    np.minimum.at(lows, whole, np.column_stack([pieces.first_pixel, pieces.bounds[:, :2]]))
    highs = np.zeros((count, 2), np.int64)
    np.maximum.at(highs, whole, pieces.bounds[:, 2:])
    area, cropland = (np.bincount(whole, px, count) for px in (pieces.area_px, pieces.cropland_px))
    kept = np.flatnonzero((area >= min_area_px) & (2 * cropland >= area))
    kept = kept[np.argsort(lows[kept, 0])]
    ids = np.zeros(count, np.uint32)
    ids[kept] = np.arange(1, len(kept) + 1)
    return Stitched(ids[whole], lows[kept, 0], np.hstack([lows[kept, 1:], highs[kept]]))

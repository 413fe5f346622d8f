"""Fields found cell by cell, stored as pieces by tile, and joined across cells and tiles.

Fields are separated in cells of a fixed lattice, each with a halo. A tile cuts its share out of
each cell, so the tiling cannot change what is found.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from skimage.measure import label

from acreage.arrays import Array
from acreage.grid import Grid, Region, Window

CELL_PX = 1024
HALO_PX = 128
_NUMBER_BITS = 24


class Pieces(NamedTuple):
    """Of one cell or tile. Piece n of the raster is row n - 1 of the first five arrays."""

    first_pixel: Array  # counted along the grid's rows
    area_px: Array
    cropland_px: Array
    bounds: Array  # row, column, bottom, right
    segment: Array  # the cell, and the number in it, of what the piece was cut from
    # A pixel edge on a piece's border, which its segment crosses. Both sides use the same key.
    seam_key: Array
    seam_piece: Array


def cut_pieces(
    separate: Callable[[Window], Array],
    cropland: Callable[[Window], Array] | None,
    region: Region,
    tile: Window,
) -> Iterator[tuple[Window, Array, Pieces]]:
    """Each part of a tile, its pieces numbered from 1, and their table."""
    grid = region.grid
    for cell in tile.cells(CELL_PX):
        part, seen = cell & tile, cell.padded(HALO_PX) & grid.window
        if not region.meets(grid.bounds(part)):
            continue
        segments = np.pad(separate(seen) * region.contains(seen), 1)
        around = segments[part.padded(1).within(seen.padded(1))]
        numbers = label(around[1:-1, 1:-1], connectivity=1)
        origin = (cell.row // CELL_PX * grid.width + cell.col // CELL_PX) << _NUMBER_BITS
        allowed = cropland(part) if cropland else numbers > 0
        yield part, numbers, _describe(numbers, around, origin, allowed, part, grid)


def _describe(
    numbers: Array, around: Array, origin: int, cropland: Array, window: Window, grid: Grid
) -> Pieces:
    boxes = ndimage.find_objects(numbers)
    bounds = np.array([(r.start, c.start, r.stop, c.stop) for r, c in boxes], int).reshape(-1, 4)
    first_col = np.array(
        [c.start + (numbers[r.start, c] == n).argmax() for n, (r, c) in enumerate(boxes, 1)], int
    )
    segment = origin + around[bounds[:, 0] + 1, first_col + 1].astype(np.int64)
    bounds += (window.row, window.col) * 2

    def border(values: Array, inset: int, trim: slice) -> Array:
        sides = (values[inset], values[-1 - inset], values[:, inset], values[:, -1 - inset])
        return np.concatenate([side[trim] for side in sides])

    pieces = border(numbers, 0, np.s_[:])
    crossed = (pieces > 0) & (border(around, 0, np.s_[1:-1]) == border(around, 1, np.s_[1:-1]))
    stride = grid.width + 1
    rows, cols = np.arange(window.row, window.bottom), np.arange(window.col, window.right)
    keys = [2 * (row * stride + cols) for row in (window.row, window.bottom)]
    keys += [2 * (rows * stride + col) + 1 for col in (window.col, window.right)]
    return Pieces(
        bounds[:, 0] * grid.width + first_col + window.col,
        np.bincount(numbers.ravel(), minlength=len(boxes) + 1)[1:],
        np.bincount(numbers[cropland], minlength=len(boxes) + 1)[1:],
        bounds,
        segment,
        np.concatenate(keys)[crossed],
        pieces[crossed].astype(np.int64) - 1,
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


def stitch(pieces: Pieces, min_area_px: int, *, by_majority: bool = False) -> Stitched:
    """Pieces join where the cells on both sides of a seam see one field across it.

    Fields are numbered by their first pixel, so the tiling does not show in their ids.
    Those too small, or mostly outside the cropland, are dropped."""
    size = len(pieces.area_px)
    order = np.argsort(pieces.seam_key)
    keys, sides = pieces.seam_key[order], pieces.seam_piece[order]
    met = np.flatnonzero(keys[1:] == keys[:-1])
    links = np.array([sides[met], sides[met + 1]])
    if by_majority:
        links = links[:, _mostly_facing(pieces.segment[links])]
    graph = coo_array((np.ones(links.shape[1], bool), tuple(links)), shape=(size, size))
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


def _mostly_facing(segments: Array) -> Array:
    """Which links join two segments of which one faces mostly the other. Where neighbouring cells
    draw a line a pixel apart, as MRS does, every link would chain all fields along the seam."""
    a, b = np.sort(segments, axis=0)

    def length(first: Array, second: Array) -> Array:
        _, pair, counts = np.unique(
            [first, second], axis=1, return_inverse=True, return_counts=True
        )
        return counts[pair]

    facing: Array = 2 * length(a, b) > np.minimum(
        length(a, b >> _NUMBER_BITS), length(b, a >> _NUMBER_BITS)
    )
    facing[a == b] = True
    return facing

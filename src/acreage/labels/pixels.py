"""Which pixels a sample stands on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from acreage.arrays import Array
from acreage.grid import Grid, Window
from acreage.grid.burn import burn


class SamplePixels(NamedTuple):
    window: Window  # the smallest around them
    sample: Array
    pixels: tuple[Array, Array]  # rows and columns within the window


def sample_pixels(
    shapes: Array, grid: Grid, windows: list[Window], most_per_sample: float = np.inf
) -> Iterator[SamplePixels]:
    """A polygon has the pixels whose centres it covers, thinned to about `most_per_sample`.
    A point, or a polygon too small to cover a centre, has the pixel that it lies in."""
    in_pixels = grid.to_pixels(shapes)
    area = shapely.area(in_pixels)
    spots = np.where(area > 0, shapely.point_on_surface(in_pixels), in_pixels)
    spot, owner = shapely.get_coordinates(spots, return_index=True)
    spot = np.floor(spot).astype(int)
    alone = (area[owner] < 4) & ~shapely.contains_xy(in_pixels[owner], *(spot.T + 0.5))
    (spot_col, spot_row), owner = spot[alone].T, owner[alone]
    polygons = np.setdiff1d(np.arange(len(shapes)), owner)
    tree = shapely.STRtree(shapes[polygons])
    for window in windows:
        near = polygons[np.sort(tree.query(grid.box(window)))]
        numbers = burn(shapes[near], grid, window)
        row, col = np.nonzero(numbers)
        sample, row, col = near[numbers[row, col] - 1], row + window.row, col + window.col
        kept = _lottery(row, col) * area[sample] <= most_per_sample
        here = (window.row <= spot_row) & (spot_row < window.bottom)
        here &= (window.col <= spot_col) & (spot_col < window.right)
        sample = np.append(sample[kept], owner[here])
        row, col = np.append(row[kept], spot_row[here]), np.append(col[kept], spot_col[here])
        if len(sample):
            around = Window.between(row.min(), col.min(), row.max() + 1, col.max() + 1)
            yield SamplePixels(around, sample, (row - around.row, col - around.col))


def _lottery(row: Array, col: Array) -> Array:
    """An even spread from 0 to 1 that depends on the pixel alone: Roberts' R2 sequence."""
    numbers: Array = (row * 0.7548776662466927 + col * 0.5698402909980532) % 1
    return numbers

"""Pixels as geometries."""

import numpy as np
import rasterio.features
import shapely

from acreage.arrays import Array
from acreage.grid.pixels import Grid, Window


def polygons_of(mask: Array, grid: Grid, window: Window) -> list[shapely.Polygon]:
    if not mask.any():
        return []
    found = rasterio.features.shapes(mask.astype(np.uint8), mask, transform=grid.transform(window))
    return [shapely.geometry.shape(shape) for shape, _ in found]

"""Geometries as pixels."""

from typing import Any

import numpy as np
import shapely
from affine import Affine

from acreage.arrays import Array
from acreage.grid.pixels import Grid, Window


def burn(geometries: Any, grid: Grid, window: Window) -> Array:
    """Number each pixel by the geometry over its centre, from 1. The last one wins."""
    from rasterio.features import rasterize

    geometries = np.asarray(geometries, dtype=object)
    near = np.flatnonzero(shapely.intersects(grid.box(window), shapely.envelope(geometries)))
    if not len(near):
        return np.zeros(window.shape, np.uint32)
    # In pixel units a window is a whole-number shift, so an edge falls alike in every window.
    shapes = zip(grid.to_pixels(geometries[near]), near + 1, strict=True)
    shift = Affine.translation(window.col, window.row)
    numbers: Array = rasterize(shapes, window.shape, transform=shift, dtype="uint32")
    return numbers


def rims(polygons: Array, grid: Grid, window: Window, width_px: float) -> Array:
    """The pixels of each polygon that are this near its edge."""
    owner, inner = (
        burn(own, grid, window)
        for own in (polygons, shapely.buffer(polygons, -width_px * grid.pixel_size_m))
    )
    rim: Array = (inner != owner) & (owner > 0)
    return rim

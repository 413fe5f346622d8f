"""A yes-or-no layer, such as a cropland mask, from polygons or from a raster."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from acreage.arrays import Array
from acreage.errors import InputError
from acreage.grid import Grid, Window
from acreage.grid.burn import burn
from acreage.io.rasters import GridReader

_RASTER_SUFFIXES = (".tif", ".tiff", ".vrt", ".img", ".jp2")


def open_cover(
    path: Path, layer: str | None, values: Sequence[int] | None, grid: Grid
) -> Callable[[Window], Array]:
    """In a raster, `values` mean yes; without them, everything but 0 and no data does."""
    if path.suffix.lower() not in _RASTER_SUFFIXES:
        from acreage.io.vectors import read_polygons

        shapes = read_polygons(path, layer, grid.crs).geometry
        return lambda w: burn(shapes.iloc[shapes.sindex.query(grid.box(w))], grid, w) > 0
    reader = GridReader(path, grid, classes=True)

    def read(window: Window) -> Array:
        codes: Array = reader.read([1], window)[0]
        if values:
            return np.isin(codes, values)
        if len(np.unique(codes[codes != 0])) > 1:
            raise InputError(path, "holds several classes", "List those meant under `values`.")
        return codes.astype(bool)

    return read

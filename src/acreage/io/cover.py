"""A yes-or-no layer, such as a cropland mask, from polygons or from a raster."""

from collections.abc import Callable

import numpy as np

from acreage.arrays import Array
from acreage.config.base import Area
from acreage.config.fields import Mask
from acreage.errors import InputError
from acreage.grid import Grid, Window
from acreage.grid.burn import burn
from acreage.io.rasters import GridReader, is_raster


def open_cover(mask: Mask, grid: Grid) -> Callable[[Window], Array]:
    """In a raster, `values` mean yes; without them, everything but 0 and no data does."""
    path, layer, values = mask.path, mask.layer, mask.values
    if not is_raster(path):
        from acreage.io.areas import read_area

        shapes = read_area(Area(path=[path], layer=layer), grid.crs)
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

"""The part of a remote raster that an area needs, copied as it is, on its own grid."""

from collections.abc import Callable
from operator import methodcaller
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import rasterio.windows
import shapely
from affine import Affine

from acreage.grid import Bounds, Window
from acreage.imagery.stac.access import RemoteRaster
from acreage.io.rasters import open_raster
from acreage.io.tiles import write_geotiff

_CHUNK_PX = 1024  # a multiple of every provider's block


def copy_part(
    remote: RemoteRaster, area: gpd.GeoSeries, useful: Callable[[Bounds], bool], path: Path
) -> None:
    """Chunks outside `area`, or whose bounds in the raster's CRS are not `useful`, stay empty."""
    profile = remote.profile()
    transform, whole = profile["transform"], Window(0, 0, profile["height"], profile["width"])
    shape = area.to_crs(profile["crs"]).union_all()
    shapely.prepare(shape)
    extent = _window_around(shape.bounds, transform) & whole
    if extent.empty:  # its footprint promised more than it has
        extent = Window(0, 0, 1, 1)
    corner = transform @ Affine.translation(extent.col, extent.row)
    with write_geotiff(
        path, profile["crs"], corner, extent, [path.stem], profile["dtype"], profile["nodata"] or 0
    ) as out:
        for chunk in (cell & extent for cell in extent.cells(_CHUNK_PX)):
            window = _as_rasterio(chunk)
            bounds = rasterio.windows.bounds(window, transform)
            if shape.intersects(shapely.box(*bounds)) and useful(bounds):
                out.write(remote.use(methodcaller("read", [1], window=window)), chunk)


def has_clear(mask: Path, masked_classes: list[int], bounds: Bounds | None = None) -> bool:
    """Whether a copied SCL band has a usable pixel, within `bounds` if given."""
    with open_raster(mask) as raster:
        window = Window(0, 0, *raster.shape)
        window &= _window_around(bounds, raster.transform) if bounds else window
        classes = raster.read(1, window=_as_rasterio(window))
    return not np.isin(classes, [0, *masked_classes]).all()


def _window_around(bounds: Bounds, transform: Affine) -> Window:
    left, bottom, right, top = bounds
    corners = [~transform @ (x, y) for x in (left, right) for y in (bottom, top)]
    (col, row), (end_col, end_row) = np.floor(np.min(corners, 0)), np.ceil(np.max(corners, 0))
    return Window.between(row, col, end_row, end_col)


def _as_rasterio(window: Window) -> Any:
    return rasterio.windows.Window(window.col, window.row, window.width, window.height)

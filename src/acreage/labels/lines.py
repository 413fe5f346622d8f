"""Labels that are rasters of boundary lines."""

from collections.abc import Callable
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from rasterio.features import shapes
from scipy import ndimage

from acreage.arrays import Array
from acreage.errors import InputError
from acreage.fields.growth import grow_fields
from acreage.grid import Grid, Window
from acreage.grid.measure import M2_PER_HA
from acreage.io.rasters import GridReader, footprint, open_raster, rasters_in

_LEAST_PX = 10
_MOST_PIXELS = 2**28


def enclosed_parcels(paths: list[Path], max_parcel_ha: float, crs: str) -> gpd.GeoDataFrame:
    """The regions that the lines enclose, each with its half of the lines. Larger ones are towns,
    woods or water."""
    parts = []
    for path in rasters_in(paths):
        with open_raster(path) as raster:
            if raster.width * raster.height > _MOST_PIXELS:
                raise InputError(path, "is over 16,384 pixels square", "Cut it into tiles.")
            lines, transform, own_crs = (
                raster.read(1, masked=True).filled(0) != 0,
                raster.transform,
                raster.crs,
            )
        numbers, _ = ndimage.label(~lines)
        numbers[(np.bincount(numbers.ravel()) < _LEAST_PX)[numbers]] = 0
        numbers = grow_fields(numbers, lines, np.zeros(lines.shape, np.float32), 1)
        traced = [
            shapely.geometry.shape(shape)
            for shape, _ in shapes(numbers, numbers > 0, transform=transform)
        ]
        regions = gpd.GeoDataFrame(geometry=traced, crs=own_crs).to_crs(crs)
        parts.append(regions[regions.area <= max_parcel_ha * M2_PER_HA])
    parcels = pd.concat(parts, ignore_index=True)
    if parcels.empty:
        found = f"has lines that enclose nothing under {max_parcel_ha:g} ha"
        raise InputError(paths[0], found, "Draw lines as 1 on 0, or raise max_parcel_ha.")
    return parcels


def open_lines(paths: list[Path], grid: Grid) -> Callable[[Window], Array]:
    extents = {}
    for path in rasters_in(paths):
        with open_raster(path) as raster:
            extents[path] = grid.window_around(footprint(raster, grid))

    def read(window: Window) -> Array:
        lines, own = np.zeros(window.shape, bool), grid.part(window)
        for path, extent in extents.items():
            if not (extent & window).empty:
                with GridReader(path, own) as reader:
                    lines |= reader.read([1], own.window)[0] != 0
        return lines

    return read

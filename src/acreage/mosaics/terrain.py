"""Heights above the ellipsoid, which RPCs need. Most DEMs give them above the geoid."""

from contextlib import ExitStack

import numpy as np
import pyproj
from scipy import ndimage

from acreage import PROJECT
from acreage.arrays import Array
from acreage.config.mosaics import Terrain
from acreage.errors import InputError
from acreage.io.rasters import open_raster
from acreage.record import Record


class Heights(Record):
    """Of one scene."""

    dem: str | None = None
    dem_offset_m: float = 0
    mean_m: float = 0  # where there is no DEM


class Raster(ExitStack):
    """One band, interpolated at points in degrees. NaN where it has none."""

    def __init__(self, path: object) -> None:
        super().__init__()
        self._raster = self.enter_context(open_raster(path))
        crs = pyproj.CRS(self._raster.crs).to_2d()
        self._project = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform

    def at(self, lon: Array, lat: Array) -> Array:
        raster = self._raster
        places = np.array(~raster.transform @ self._project(lon, lat))[::-1] - 0.5
        limits = np.array(raster.shape)[:, None]
        inside = ((places >= -0.5) & (places <= limits - 0.5)).all(axis=0)
        values = np.full(len(lon), np.nan)
        if inside.any():
            places = places[:, inside].clip(0, limits - 1)
            first, last = np.floor(places.min(axis=1)), np.ceil(places.max(axis=1))
            window = tuple((int(a), int(b) + 1) for a, b in zip(first, last, strict=True))
            heights = raster.read(1, window=window, out_dtype=float)
            heights[(heights == raster.nodata) | (heights <= -9999)] = np.nan  # declared or not
            found = ndimage.map_coordinates(
                heights, places - first[:, None], order=1, mode="nearest"
            )
            values[inside] = found * raster.scales[0] + raster.offsets[0]
        return values


def geoid_height_m(lon: float, lat: float) -> float:
    with Raster(PROJECT / "resources/gaofen/geoid.tif") as geoid:
        return float(geoid.at(np.array([lon]), np.array([lat]))[0]) / 10


def scene_heights(terrain: Terrain, lon: Array, lat: Array, rpc_mean_m: float) -> Heights:
    """`lon` and `lat` are points of the ground that is needed."""
    geoid = geoid_height_m(lon.mean(), lat.mean()) * (terrain.heights_above == "geoid")
    if terrain.dem is None:
        given = terrain.mean_height_m
        return Heights(mean_m=rpc_mean_m if given is None else given + geoid)
    with Raster(terrain.dem) as dem:
        known = np.concatenate([dem.at(*point[:, None]) for point in np.column_stack([lon, lat])])
    if np.isnan(known).mean() > 0.2:
        found = f"lacks {np.isnan(known).mean():.0%} of the ground that a scene shows of the region"
        raise InputError(terrain.dem, found, "Give a DEM of the whole region, or mean_height_m.")
    return Heights(dem=str(terrain.dem), dem_offset_m=geoid, mean_m=np.nanmean(known) + geoid)

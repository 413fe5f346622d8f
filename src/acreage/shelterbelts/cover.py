"""Where there are trees that may be belts: from a network or the user's layer, less exclusions."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import ndimage

from acreage.arrays import Array
from acreage.config.base import Area
from acreage.config.shelterbelts import Trees
from acreage.crops.maps import CropMap
from acreage.errors import InputError, some
from acreage.grid import Grid, Window
from acreage.grid.burn import burn
from acreage.io.areas import read_area
from acreage.io.cover import open_cover
from acreage.io.rasters import GridReader, is_raster, nearest_values, open_raster
from acreage.io.tables import match_key
from acreage.io.tiles import Mosaic
from acreage.learning.card import BELT
from acreage.learning.prediction import decode

Cover = Callable[[Window], tuple[Array, Array]]
_TOWN_WINDOW_M = 90


def predicted_cover(index: Path, threshold: float) -> Cover:
    layers = Mosaic(index)

    def read(window: Window) -> tuple[Array, Array]:
        probability = decode(layers.read([BELT], window)[0])
        return probability > threshold, probability < 0

    return read


def given_cover(trees: Trees, grid: Grid) -> Cover:
    mask = (
        _taller(trees.path, trees.min_height_m, grid)
        if trees.min_height_m
        else open_cover(trees, grid)
    )
    if not is_raster(trees.path):
        return lambda w: (mask(w), np.zeros(w.shape, bool))
    extent = read_area(Area(path=[trees.path]), grid.crs)
    with open_raster(trees.path) as raster:
        known = raster.read(1, out_shape=(256, 256), masked=True).compressed()
    bare = (
        known < trees.min_height_m
        if trees.min_height_m
        else ~np.isin(known, trees.values or known[known != 0])
    )
    # Where a file has values for trees alone, its no data is open ground.
    if 5 * bare.sum() <= len(known):
        return lambda w: (mask(w), burn(extent, grid, w) == 0)
    values = nearest_values(trees.path, grid)
    return lambda w: (mask(w), np.isnan(values(w)))


def _taller(path: Path, least_m: float, grid: Grid) -> Callable[[Window], Array]:
    heights = GridReader(path, grid, classes=True)
    return lambda window: heights.read([1], window)[0] >= least_m


def towns(classes: Path, names: list[str], grid: Grid) -> Callable[[Window], Array]:
    """Where most of the neighbourhood is built up. A lone pixel of that class is often a road."""
    crop_map = CropMap(classes, None)
    codes = {match_key(name): code for code, name in enumerate(crop_map.classes, 1)}
    if unknown := [name for name in names if match_key(name) not in codes]:
        remedy = f"Use some of: {some(crop_map.classes, 20)}."
        raise InputError(
            "shelterbelts.town_classes", f"{unknown[0]!r} is no class of the map", remedy
        )
    coarse = crop_map.region.grid
    size = int(_TOWN_WINDOW_M / coarse.pixel_size_m) | 1

    def read(window: Window) -> Array:
        around = coarse.window_around(grid.bounds(window)).padded(size)
        built = np.isin(crop_map.read(around)["pixel"], [codes[match_key(name)] for name in names])
        town = ndimage.maximum_filter(ndimage.uniform_filter(100 * built.astype(int), size) > 50, 3)
        inside: Array = town[coarse.nearest(around, grid, window)]
        return inside

    return read

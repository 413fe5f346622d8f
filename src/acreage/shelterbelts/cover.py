"""Where there are trees that may be belts: from a network or the user's layer, less exclusions."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import ndimage

from acreage.arrays import Array
from acreage.config.shelterbelts import Trees
from acreage.crops.maps import CropMap
from acreage.errors import InputError, some
from acreage.grid import Grid, Window
from acreage.io.cover import open_cover
from acreage.io.rasters import GridReader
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
    if trees.min_height_m:
        heights, least = GridReader(trees.path, grid, classes=True), trees.min_height_m
        return lambda w: (heights.read([1], w)[0] >= least, np.zeros(w.shape, bool))
    mask = open_cover(trees, grid)
    return lambda w: (mask(w), np.zeros(w.shape, bool))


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

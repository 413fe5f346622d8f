"""Named features from composites: one function for samples, tables and tiles."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from acreage.arrays import Array
from acreage.config.crops import Texture
from acreage.features.catalogue import TEXTURES, layers_for
from acreage.features.indices import INDICES, NIR
from acreage.features.texture import grey_levels, halo, texture
from acreage.grid import Window
from acreage.imagery.bands import dated, encoding, undated
from acreage.imagery.cube import Cube


def compute_features(
    names: Sequence[str], codes: Mapping[str, Array], textures: Mapping[str, Array]
) -> Array:
    """[feature, pixel] from each layer's codes, with NaN where a feature has no value."""

    @lru_cache(maxsize=16)
    def band(name: str, period: str) -> Array:
        return encoding(name).decode(codes[dated(name, period)])

    values = np.empty((len(names), len(next(iter({**codes, **textures}.values())))), np.float32)
    for row, name in zip(values, names, strict=True):
        feature, period = undated(name)
        if feature in TEXTURES:
            row[:] = textures[name]
        elif index := INDICES.get(feature):
            with np.errstate(divide="ignore", invalid="ignore"):
                row[:] = index.formula(*(band(needed, period) for needed in index.bands))
            row[np.isinf(row)] = np.nan
        else:
            row[:] = band(feature, period)
    return values


def window_features(
    names: Sequence[str], cube: Cube, window: Window, settings: Texture, pixels: Any = ...
) -> Array:
    """Features of a window's pixels, or of those that the index `pixels` picks."""
    textured = [name for name in names if undated(name)[0] in TEXTURES]
    surroundings = cube.read(layers_for(textured), window.padded(halo(settings.window_px)))
    textures = {}
    for period in {undated(name)[1] for name in textured}:
        grey = grey_levels(surroundings[dated(NIR, period)], settings.levels)
        measures = texture(grey, settings.window_px, settings.levels)
        for measure, values in zip(TEXTURES, measures, strict=True):
            textures[dated(measure, period)] = values[pixels].ravel()
    codes = cube.read(layers_for(set(names) - set(textured)), window)
    return compute_features(
        names, {n: layer[pixels].ravel() for n, layer in codes.items()}, textures
    )

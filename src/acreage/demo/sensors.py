"""What Sentinel-1 and Sentinel-2 would see of the landscape. Plausible values, not physics."""

from datetime import date

import geopandas as gpd
import numpy as np
from scipy import ndimage

from acreage.arrays import Array
from acreage.demo.landscape import FALLOW, GARLIC, ROAD, TREES, VILLAGE, WATER, WHEAT
from acreage.grid import Grid
from acreage.grid.burn import burn

_SUBPIXELS = 4
_LOOKS = 4.4
_SOIL = (0.095, 0.125, 0.155, 0.180, 0.200, 0.215, 0.230, 0.240, 0.300, 0.260, -13.0, -22.0)
_LEAF = (0.022, 0.052, 0.024, 0.080, 0.300, 0.410, 0.440, 0.455, 0.170, 0.075, -14.0, -19.5)
_WAXY = (0.032, 0.062, 0.030, 0.088, 0.295, 0.395, 0.425, 0.440, 0.165, 0.075, -12.8, -18.6)
_TREE = (0.024, 0.050, 0.030, 0.085, 0.240, 0.300, 0.320, 0.335, 0.165, 0.080, -8.5, -14.5)
_BARK = (0.060, 0.075, 0.090, 0.110, 0.135, 0.150, 0.165, 0.175, 0.220, 0.160, -9.0, -15.5)
_ROOF = (0.130, 0.145, 0.165, 0.175, 0.180, 0.185, 0.190, 0.195, 0.240, 0.225, -5.0, -14.0)
_POND = (0.050, 0.068, 0.048, 0.045, 0.026, 0.024, 0.020, 0.018, 0.010, 0.008, -21.0, -28.0)
# Ten reflectances, then VV and VH in dB, when bare and when green; and green cover from the
# first of each month, October to September.
_KINDS = {
    WHEAT: (_SOIL, _LEAF, (0, 0.15, 0.42, 0.42, 0.48, 0.70, 0.90, 0.82, 0.15, 0.1, 0, 0)),
    GARLIC: (_SOIL, _WAXY, (0.03, 0.22, 0.40, 0.38, 0.42, 0.60, 0.83, 0.74, 0.03, 0.1, 0, 0)),
    FALLOW: (_SOIL, _LEAF, (0.1, 0.05, 0.03, 0.02, 0.02, 0.05, 0.12, 0.20, 0.30, 0.4, 0.4, 0.2)),
    TREES: (_BARK, _TREE, (0.8, 0.45, 0.05, 0, 0, 0.05, 0.35, 0.85, 0.90, 0.9, 0.9, 0.9)),
    VILLAGE: (_ROOF, _ROOF, (0,) * 12),
    WATER: (_POND, _POND, (0,) * 12),
    ROAD: (_SOIL, _ROOF, (0.4,) * 12),
}


class Ground:
    def __init__(self, cover: gpd.GeoDataFrame, grid: Grid, random: np.random.Generator) -> None:
        self._random, self._shape = random, grid.window.shape
        fine = Grid.covering(grid.bounds(grid.window), grid.crs, grid.pixel_size_m / _SUBPIXELS)
        self._patch = burn(cover.geometry, fine, fine.window)
        kinds = [ROAD, *cover["cover"]]
        self._bare, self._green, self._calendar = (
            np.array([_KINDS[kind][part] for kind in kinds]) for part in range(3)
        )
        # Each patch has its own soil, leaf colour, vigour and sowing date.
        spread = np.where(np.array(kinds) == VILLAGE, 0.25, 0.07)[:, None]
        self._bare[:, :10] *= random.lognormal(0, spread)
        self._green[:, :10] *= random.lognormal(0, 0.06, (len(kinds), 10))
        self._green[:, 10:] += random.normal(0, 0.7, (len(kinds), 1))
        self._vigour = random.normal(1, 0.09, len(kinds))
        self._delay_months = random.normal(0, 0.25, len(kinds))

    def _seen(self, day: date, bands: slice) -> Array:
        month = (day.month - 10 + (day.day - 1) / 30.5 - self._delay_months) % 12
        before, patches = month.astype(int), np.arange(len(month))
        ends = self._calendar[patches, before % 12], self._calendar[patches, (before + 1) % 12]
        green = ((ends[0] + (ends[1] - ends[0]) * (month - before)) * self._vigour).clip(0, 1)[
            :, None
        ]
        values: Array = (self._bare * (1 - green) + self._green * green).T[bands]
        return values.astype(np.float32)

    def _pixels(self, by_patch: Array) -> Array:
        return np.array([shrunk(values[self._patch], _SUBPIXELS) for values in by_patch])

    def _clumps(self, size_px: float) -> Array:
        noise: Array = ndimage.gaussian_filter(self._random.normal(size=self._shape), size_px)
        return noise / float(noise.std())

    def optical(self, day: date, cloudiness: float) -> tuple[Array, Array]:
        """Reflectance of the ten bands, and the scene classes."""
        image = self._pixels(self._seen(day, slice(10))) * (1 + 0.02 * self._clumps(6))
        image += self._random.normal(0, 0.003, image.shape) + self._random.normal(0, 0.003)
        classes = np.select([image[6] < 0.06, image[6] > 2.3 * image[2]], [6, 4], 5)
        # In whole 20 m pixels, as the scene classes are.
        rows, cols = np.indices(self._shape) // 2 * 2
        height = self._clumps(22)[rows, cols]
        cloud = height >= np.quantile(height, 1 - cloudiness) if cloudiness else height > np.inf
        shadow = np.roll(cloud, (-14, -10), (0, 1)) & ~cloud
        image[:, shadow] *= 0.35
        image[:, cloud] = 0.55 + 0.1 * height[cloud].clip(-2, 3)
        return image, np.select([cloud, shadow], [9, 3], classes)

    def colours(self, day: date) -> Array:
        """Blue, green, red and near infrared of the roads, and then of each patch."""
        return self._seen(day, slice(10))[[0, 1, 2, 6]]

    def radar(self, day: date, gain_db: float) -> Array:
        """VV and VH as power, with speckle."""
        power = self._pixels(10 ** ((self._seen(day, slice(10, 12)) + gain_db) / 10))
        return power * self._random.gamma(_LOOKS, 1 / _LOOKS, power.shape)


def shrunk(values: Array, factor: int) -> Array:
    """Means of square blocks; an odd edge is repeated."""
    padded = np.pad(values, [(0, -size % factor) for size in values.shape], mode="edge")
    rows = np.mean([padded[start::factor] for start in range(factor)], axis=0)
    means: Array = np.mean([rows[:, start::factor] for start in range(factor)], axis=0)
    return means

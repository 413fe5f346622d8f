"""Clouds and their shadows, in a coarse picture of a scene. Values are reflectance codes."""

import numpy as np
from scipy import ndimage

from acreage.arrays import Array

PIXEL_M = 20
MARGIN_PX = 3  # for thin edges
_BRIGHT = {"reflectance": 2000, "8-bit": 8500}
_BRIGHTER_THAN_BEFORE = 1000
_BRIGHTEST_GROUND = 3000
_DARK = 2000
_HIGHEST_CLOUD_M = 5000
_UNDIRECTED_REACH_PX = 50


def find_clouds(
    picture: Array, before: Array, units: str, shadow_per_metre: tuple[float, float] | None
) -> Array:
    """`picture` has blue, green, red and perhaps near infrared. `before` has blue and near
    infrared from a cloud-free composite, or 0: it keeps salt, roofs and plastic film unmasked."""
    blue, red, last, known = picture[0], picture[2], picture[-1], picture[0] > 0
    if not known.any():
        return np.zeros(known.shape, bool)
    bright = _BRIGHT[units]
    # A desert is brighter than the limit; but so is all of an overcast scene.
    alone = max(bright, min(int(1.6 * np.quantile(blue[known], 0.1)), _BRIGHTEST_GROUND))
    beside = (blue > bright) & (blue > before[0] + _BRIGHTER_THAN_BEFORE)
    white = np.where(before[0] > 0, beside, blue > alone) & (blue > red // 4 * 3)
    cloud = _grown(ndimage.minimum_filter(white, 3), 1)  # roofs are smaller
    if not cloud.any():
        return cloud
    land = known & ~cloud
    usual = np.where(
        before[1] > 0, before[1], np.uint16(np.median(last[land]) if land.any() else 0)
    )
    dark = known & (last < usual // 2) & (last < _DARK * (1 if units == "reflectance" else 2))
    shadow = _grown(ndimage.minimum_filter(dark, 2), 1) & _shaded(cloud, shadow_per_metre)
    return _grown(cloud | shadow, MARGIN_PX)


def _shaded(cloud: Array, shadow_per_metre: tuple[float, float] | None) -> Array:
    """Where these clouds' shadows could fall, at any height."""
    if shadow_per_metre is None:
        return _grown(cloud, _UNDIRECTED_REACH_PX)
    east, north = shadow_per_metre
    whole = np.array([-north, east]) * _HIGHEST_CLOUD_M / PIXEL_M
    swept = _grown(cloud, MARGIN_PX)
    # Each shift doubles the length swept.
    for halvings in range(int(np.log2(max(np.hypot(*whole), 1))) + 1, 0, -1):
        swept |= ndimage.shift(swept, np.rint(whole / 2**halvings), order=0)
    return swept


def _grown(mask: Array, pixels: int) -> Array:
    grown: Array = ndimage.maximum_filter(mask, 2 * pixels + 1)
    return grown

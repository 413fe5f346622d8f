"""The values of a class raster. Classes count from 1, in the legend's order."""

from acreage.arrays import Array

NO_DATA = 0
CLOUD = 255  # seen, but too seldom clearly to be classified
MAX_CLASSES = 254

CLASS_BANDS = ("crop", "confidence", "clear_observations")  # of a classified tile


def is_class(codes: Array) -> Array:
    classified: Array = (codes != NO_DATA) & (codes != CLOUD)
    return classified

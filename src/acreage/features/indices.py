"""The twelve spectral indices of the garlic study, in their standard forms, on reflectance."""

from collections.abc import Callable
from typing import Any, NamedTuple

BLUE, GREEN, RED, RED_EDGE, NIR, SWIR1, SWIR2 = "B02", "B03", "B04", "B05", "B08", "B11", "B12"


class Index(NamedTuple):
    bands: tuple[str, ...]
    formula: Callable[..., Any]


def _normalised_difference(first: str, second: str) -> Index:
    return Index((first, second), lambda a, b: (a - b) / (a + b))


INDICES = {
    "NDVI": _normalised_difference(NIR, RED),
    "EVI": Index((NIR, RED, BLUE), lambda n, r, b: 2.5 * (n - r) / (n + 6 * r - 7.5 * b + 1)),
    "SAVI": Index((NIR, RED), lambda n, r: 1.5 * (n - r) / (n + r + 0.5)),
    "GNDVI": _normalised_difference(NIR, GREEN),
    "GLI": Index((GREEN, RED, BLUE), lambda g, r, b: (2 * g - r - b) / (2 * g + r + b)),
    "OSAVI": Index((NIR, RED), lambda n, r: (n - r) / (n + r + 0.16)),
    "RVI": Index((NIR, RED), lambda n, r: n / r),
    "NDRE": _normalised_difference(NIR, RED_EDGE),
    "NDBI": _normalised_difference(SWIR1, NIR),
    "NDWI": _normalised_difference(GREEN, NIR),
    "NBR": _normalised_difference(NIR, SWIR2),
    "MNDWI": _normalised_difference(GREEN, SWIR1),
}

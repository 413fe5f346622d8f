"""From one window's probabilities to numbered fields."""

import numpy as np
from scipy import ndimage

from acreage.arrays import Array
from acreage.config.fields import Delineation, Separation
from acreage.fields.growth import grow_fields
from acreage.fields.merging import merge_unbacked
from acreage.fields.watershed import basins
from acreage.learning.card import Thresholds

# Those worth trying. The first of each is its default.
BOUNDARY_THRESHOLDS: dict[Separation, tuple[float, ...]] = {
    "watershed": (0.2, 0.1, 0.3, 0.45, 0.6),
    "merging": (0.5, 0.3, 0.15, 0.05, 0.7),
    "components": (0.5, 0.3, 0.15, 0.05, 0.7),
}
_MOST_STEPS = 24
_SHALLOW = 0.04  # a depth at which the watershed over-segments


def delineate(
    extent: Array, boundary: Array, thresholds: Thresholds, rim_px: float, gap_px: int
) -> Array:
    """Thin boundaries go to their fields. Strips wider than `gap_px` belong to none."""
    land = extent >= thresholds.extent_threshold
    # A band of boundary wider than two rims and a gap is a track, but for the rims on its sides.
    reach = int(np.ceil(rim_px)) + 1
    middle = ndimage.minimum_filter(boundary >= 0.5, 2 * reach + gap_px + 1, mode="constant")
    land &= ~ndimage.maximum_filter(middle, (gap_px + 2) | 1)
    limit = thresholds.boundary_threshold
    if thresholds.separation == "components":
        numbers = _grown(ndimage.label(land & (boundary < limit))[0], land, boundary)
    elif thresholds.separation == "watershed":
        numbers = _flooded(land, boundary, limit)
    else:
        numbers = merge_unbacked(_flooded(land, boundary, _SHALLOW), boundary >= limit)
    return close_gaps(absorb_small(numbers, thresholds.min_area_px), extent >= 0, gap_px)


def _flooded(land: Array, boundary: Array, depth: float) -> Array:
    """A flat ridge would go wholly to whichever basin met it first, so ridges are dealt out again
    from each basin's low ground."""
    numbers = basins(np.where(land, boundary, 1), depth) * land
    floor = np.ones(numbers.max() + 1, boundary.dtype)
    np.minimum.at(floor, numbers, boundary)
    return _grown(numbers * (boundary <= np.maximum(floor + depth, 0.5)[numbers]), land, boundary)


def absorb_small(numbers: Array, min_area_px: int) -> Array:
    """Give the land of small regions to their neighbours, or to none."""
    small = (np.bincount(numbers.ravel()) < min_area_px)[numbers] & (numbers > 0)
    return _grown(numbers * ~small, small, np.zeros(numbers.shape, np.float32))


def close_gaps(numbers: Array, known: Array, gap_px: int) -> Array:
    """Fill narrow strips, and the specks that remain where a strip's width wavers."""
    filled = ndimage.grey_closing((numbers > 0).astype(np.uint8), gap_px + 1).astype(bool)
    pockets = ndimage.label(~filled)[0]
    filled |= (np.bincount(pockets.ravel()) < 4 * (gap_px + 1) ** 2)[pockets]
    return _grown(numbers, filled & known, np.zeros(numbers.shape, np.float32))


def _grown(numbers: Array, land: Array, boundary: Array) -> Array:
    return grow_fields(numbers.astype(np.int32), land, boundary, _MOST_STEPS)


def chosen_thresholds(tuned: list[Thresholds], settings: Delineation) -> Thresholds:
    """The model's own, but for what the user has set."""
    separation = settings.separation or tuned[0].separation
    untuned = Thresholds(
        separation=separation, boundary_threshold=BOUNDARY_THRESHOLDS[separation][0]
    )
    base = next((own for own in tuned if own.separation == separation), untuned)
    return base.model_copy(
        update=settings.model_dump(include={*Thresholds.model_fields}, exclude_none=True)
    )

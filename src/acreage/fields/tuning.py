"""Choosing how to separate fields, on the validation part of the training labels."""

from functools import cache
from typing import Any

import numpy as np

from acreage.accuracy.segments import panoptic_quality
from acreage.arrays import Array
from acreage.fields.instances import BOUNDARY_THRESHOLDS, delineate
from acreage.learning.blocks import INSTANCE, Block
from acreage.learning.card import Thresholds

_EXTENT_THRESHOLDS = (0.5, 0.35, 0.65)
_SMALLEST_SHARES = (0.03, 0.08)  # of the labelled parcels, whose size may be the least allowed


def tune_thresholds(
    predictions: list[Array], blocks: list[Block], parcel_sizes_px: Array, rim_px: float
) -> list[Thresholds]:
    """For each way of separating, one setting after another, by panoptic quality."""

    @cache
    def quality(thresholds: Thresholds) -> float:
        found = (
            delineate(extent, boundary, thresholds, rim_px, 0) for extent, boundary in predictions
        )
        return panoptic_quality(zip(found, (b.targets[INSTANCE] for b in blocks), strict=True))

    sizes = [max(int(size), 4) for size in np.quantile(parcel_sizes_px, _SMALLEST_SHARES)]
    tuned = []
    for separation, limits in BOUNDARY_THRESHOLDS.items():
        choices: dict[str, Any] = {
            "boundary_threshold": limits,
            "extent_threshold": _EXTENT_THRESHOLDS,
            "min_area_px": [*sizes, max(sizes[0] // 3, 4)],
        }
        best = Thresholds(separation=separation, **{key: v[0] for key, v in choices.items()})
        for key, values in choices.items():
            best = max([best.model_copy(update={key: value}) for value in values], key=quality)
        tuned.append(best.model_copy(update={"validation_quality": quality(best)}))
    return sorted(tuned, key=lambda thresholds: -(thresholds.validation_quality or 0))

"""Scores of a yes-or-no map, pixel by pixel."""

import numpy as np

from acreage.accuracy.classes import ratio
from acreage.arrays import Array


def binary_counts(mapped: Array, target: Array) -> Array:
    """Pixels that are right, false and missed. A negative target is unknown."""
    return np.array(
        [
            (mapped & (target > 0)).sum(),
            (mapped & (target == 0)).sum(),
            (~mapped & (target > 0)).sum(),
        ]
    )


def binary_scores(counts: Array) -> dict[str, float | None]:
    right, false, missed = counts
    return {
        "dice": ratio(2 * right, 2 * right + false + missed),
        "iou": ratio(right, right + false + missed),
        "precision": ratio(right, right + false),
        "recall": ratio(right, right + missed),
    }

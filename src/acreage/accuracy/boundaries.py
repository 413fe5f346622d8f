"""Boundaries scored pixel by pixel, as in the DCFENet study. An image is a window of the grid."""

from typing import Any

import numpy as np
from scipy import ndimage

from acreage.accuracy.classes import ratio
from acreage.arrays import Array

TOLERANCE_PX = 2
_LEVELS = 100


class BoundaryTally:
    def __init__(self) -> None:
        self._counts: dict[int, list[Array]] = {0: [], TOLERANCE_PX: []}

    def add(self, probability: Array, drawn: Array, known: Array) -> None:
        level = (probability.clip(0, 0.999) * _LEVELS).astype(np.uint8)
        for reach, images in self._counts.items() if (drawn & known).any() else ():
            disc = np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1]) <= reach
            near, best = (ndimage.maximum_filter(own, footprint=disc) for own in (drawn, level))
            # By threshold: pixels mapped, those of them near a drawn one, and drawn ones found.
            groups = level[known], level[known & near], best[known & drawn]
            images.append(
                np.array(
                    [np.bincount(own, minlength=_LEVELS)[::-1].cumsum()[::-1] for own in groups]
                )
            )

    def scores(self, graded: bool) -> dict[str, Any] | None:
        """ODS and OIS need a `graded` map, whose threshold can be moved."""
        if not self._counts[0]:
            return None
        strict, tolerant = (_scores(np.array(images), graded) for images in self._counts.values())
        return {
            "images": len(self._counts[0]),
            "strict": strict,
            "tolerance_px": TOLERANCE_PX,
            "tolerant": tolerant,
        }


def _scores(images: Array, graded: bool) -> dict[str, float | None]:
    total, half = images.sum(axis=0), _LEVELS // 2
    (mapped, right, found), drawn, f1 = total[:, half], total[2, 0], _f1(total)
    return {
        "precision": ratio(right, mapped),
        "recall": ratio(found, drawn),
        "f1": float(f1[half - 1]),
        "iou": float(f1[half - 1] / (2 - f1[half - 1])),
        "ods": float(f1.max()) if graded else None,
        "ois": float(np.mean([_f1(image).max() for image in images])) if graded else None,
    }


def _f1(counts: Array) -> Array:
    """At each threshold above 0."""
    precision, recall = counts[1, 1:] / np.maximum(counts[0, 1:], 1), counts[2, 1:] / counts[2, 0]
    f1: Array = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return f1

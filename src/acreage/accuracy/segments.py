"""Quick scores of numbered rasters against numbered parcels, for tuning.

In a reference, 0 is no field and a negative value is unknown. Segments that lie mostly on unknown
land are not judged.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from acreage.arrays import Array


class _Overlaps(NamedTuple):
    segment: Array
    parcel: Array
    common: Array
    segment_areas: Array
    parcel_areas: Array
    judged: Array  # by segment


def _overlaps(found: Array, reference: Array) -> _Overlaps:
    areas = np.bincount(found.ravel())
    judged = 2 * np.bincount(found[reference >= 0], minlength=len(areas)) > areas
    judged[0] = False
    both, count = (found > 0) & (reference > 0), max(int(reference.max()), 0) + 1
    pairs, common = np.unique(
        found[both].astype(np.int64) * count + reference[both], return_counts=True
    )
    parcel_areas = np.bincount(reference[reference > 0], minlength=count)
    return _Overlaps(pairs // count, pairs % count, common, areas, parcel_areas, judged)


def panoptic_quality(pairs: Iterable[tuple[Array, Array]]) -> float:
    total, objects = 0.0, 0
    for segment, parcel, common, areas, parcel_areas, judged in (
        _overlaps(*pair) for pair in pairs
    ):
        iou = common / (areas[segment] + parcel_areas[parcel] - common)
        total += iou[iou > 0.5].sum()
        objects += int(judged.sum() + np.count_nonzero(parcel_areas))
    return float(2 * total / max(objects, 1))


def area_weighted_iou(pairs: Iterable[tuple[Array, Array]]) -> float:
    """Each segment against the parcel that it overlaps best."""
    total, area = 0.0, 0
    for segment, parcel, common, areas, parcel_areas, judged in (
        _overlaps(*pair) for pair in pairs
    ):
        best = np.zeros(len(areas))
        np.maximum.at(best, segment, common / (areas[segment] + parcel_areas[parcel] - common))
        total += (best * areas)[judged].sum()
        area += int(areas[judged].sum())
    return total / max(area, 1)

"""Mapped fields against reference parcels. The two match when their IoU exceeds one half."""

from typing import Any

import numpy as np
import shapely

from acreage.accuracy.classes import ratio
from acreage.arrays import Array


def overlaps(parcels: Array, fields: Array) -> tuple[Array, Array, Array]:
    """Each pair of a parcel and a field that meet, and their intersection over union."""
    parcel, field = shapely.STRtree(fields).query(parcels, predicate="intersects")
    common = shapely.area(shapely.intersection(parcels[parcel], fields[field]))
    return (
        parcel,
        field,
        common / (shapely.area(parcels[parcel]) + shapely.area(fields[field]) - common),
    )


class ObjectTally:
    """Takes fields a batch at a time, each batch with the parcels that are its test part."""

    def __init__(self, parcels: Array, complete: shapely.Geometry | None) -> None:
        self._parcels, self._complete = parcels, complete
        self._tree = shapely.STRtree(parcels)
        self._best = np.zeros(len(parcels))
        self._tested = np.zeros(len(parcels), bool)
        self._unmatched_fields = 0

    def add(self, fields: Array, tested: Array) -> None:
        self._tested |= tested
        near = np.unique(self._tree.query(fields)[1])
        parcel, field, iou = overlaps(self._parcels[near], fields)
        parcel = near[parcel]
        np.maximum.at(self._best, parcel[tested[parcel]], iou[tested[parcel]])
        if self._complete is not None:
            # A field that matches nothing counts against the part of the parcel nearest to it.
            spots = shapely.point_on_surface(np.delete(fields, field[iou > 0.5]))
            spots = spots[shapely.contains(self._complete, spots)]
            self._unmatched_fields += int(tested[self._tree.nearest(spots)].sum())

    def scores(self) -> dict[str, Any]:
        """Precision and what follows from it need land on which every field is drawn."""
        best = self._best[self._tested]
        scores = {
            "n": len(best),
            "recall": ratio((best > 0.5).sum(), len(best)),
            "mean_best_iou": ratio(best.sum(), len(best)),
        }
        if self._complete is None:
            return scores | dict.fromkeys(("precision", "object_f1", "panoptic_quality"))
        best = best[
            shapely.contains(self._complete, shapely.point_on_surface(self._parcels[self._tested]))
        ]
        matched = best[best > 0.5]
        fields = len(matched) + self._unmatched_fields
        return scores | {
            "precision": ratio(len(matched), fields),
            "object_f1": ratio(2 * len(matched), fields + len(best)),
            "panoptic_quality": ratio(2 * matched.sum(), fields + len(best)),
        }

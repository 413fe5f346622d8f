"""Scoring each chain of models on the part that it never saw, pooled over folds."""

from pathlib import Path
from typing import Any

import shapely

from acreage.accuracy.classes import class_scores, confusion
from acreage.accuracy.objects import ObjectTally
from acreage.arrays import Array
from acreage.crops.classifier import Classifier
from acreage.crops.codes import is_class
from acreage.crops.maps import CropMap
from acreage.grid import Region
from acreage.io.parts import Parts
from acreage.labels.pixels import sample_pixels
from acreage.labels.store import Labels

_WINDOW_PX = 1024


class CropTally:
    def __init__(self, labels: Labels) -> None:
        self._labels, self._classes = labels, labels.summary.classes
        self._matrices: dict[str, Any] = {}
        self._unclassified = 0

    def add_map(self, chain: str, crop_map: CropMap) -> None:
        test, region = self._labels.test_samples(chain), crop_map.region
        shapes, crop = test.geometry.to_numpy(), test["crop"].to_numpy()
        for window, sample, index in sample_pixels(shapes, region.grid, region.windows(_WINDOW_PX)):
            inside = region.contains(window)[index]
            stages = {stage: codes[index][inside] for stage, codes in crop_map.read(window).items()}
            self._add(stages, crop[sample[inside]])

    def add_table(self, chain: str, classifier: Classifier) -> None:
        test = self._labels.test_samples(chain)
        codes, _ = classifier.classify(self._labels.table_features(classifier.card.features, test))
        self._add({"pixel": codes}, test["crop"].to_numpy())

    def _add(self, stages: dict[str, Any], reference: Any) -> None:
        classified = is_class(stages["pixel"])
        self._unclassified += int((~classified).sum())
        for stage, codes in stages.items():
            matrix = confusion(codes[classified] - 1, reference[classified], len(self._classes))
            self._matrices[stage] = self._matrices.get(stage, 0) + matrix

    def scores(self) -> dict[str, Any]:
        scores = {s: class_scores(matrix, self._classes) for s, matrix in self._matrices.items()}
        return {
            "pixel": None,
            "voted": None,
            **scores,
            "unclassified_test_pixels": self._unclassified,
        }


def field_scores(
    parcels: Array,
    tests: dict[Path, Array],
    complete: shapely.Geometry | None,
    region: Region,
    unseen: shapely.Geometry,
) -> dict[str, Any]:
    """`tests` gives, for the index of each chain's fields, which parcels score them. A parcel is
    cut to what the imagery shows of the region, as fields are, and counts if that is most of it."""
    inside = shapely.intersection(parcels, region.outline - unseen)
    kept = 2 * shapely.area(inside) > shapely.area(parcels)
    tally = ObjectTally(inside[kept], complete)
    for index, tested in tests.items():
        for fields in Parts(index):
            tally.add(fields.geometry.to_numpy(), tested[kept])
    return tally.scores()

import json
import subprocess
import sys

import geopandas as gpd
import numpy as np
import pytest
import shapely
from sklearn import metrics

from acreage.accuracy.boundaries import BoundaryTally
from acreage.accuracy.classes import Confusions
from acreage.accuracy.matching import overlay, verdicts
from acreage.accuracy.objects import object_scores, tile_scores
from acreage.cli import score_fields

from builders import SHARED, needs_shared


def class_scores(mapped, reference, unit):
    confusions = Confusions(list("abcd"))
    confusions.add(mapped, reference, unit)
    return confusions.scores()


RANDOM = np.random.default_rng(0)
REFERENCE = RANDOM.integers(3, size=500)
MAPPED = np.where(RANDOM.random(500) < 0.7, REFERENCE, RANDOM.integers(2, size=500))


def test_class_scores_agree_with_scikit_learn():
    scores = class_scores(MAPPED, REFERENCE, np.arange(500))
    assert scores["overall_accuracy"] == pytest.approx(metrics.accuracy_score(REFERENCE, MAPPED))
    assert scores["kappa"] == pytest.approx(metrics.cohen_kappa_score(REFERENCE, MAPPED))
    ours = [list(scores["classes"][name].values())[:4] for name in "abc"]
    precision, recall, f1, count = metrics.precision_recall_fscore_support(REFERENCE, MAPPED)
    np.testing.assert_allclose(ours, np.transpose([count, precision, recall, f1]))
    assert list(scores["classes"]["d"].values())[:4] == [0, None, None, None]


def test_more_pixels_of_the_same_parcels_do_not_narrow_the_interval():
    scores = class_scores(*np.tile([MAPPED, REFERENCE, np.arange(500)], 100))
    right = scores["overall_accuracy"]
    margin = 1.96 * np.sqrt(right * (1 - right) / 500)
    assert scores["intervals"]["overall_accuracy"] == pytest.approx(
        [right - margin, right + margin], abs=0.006
    )


def test_no_errors_in_a_few_parcels_is_no_certainty():
    crop = np.arange(12) % 2
    found = class_scores(crop, crop, np.arange(12))
    # Clopper and Pearson's bounds for 12 of 12 and 6 of 6.
    assert found["intervals"]["overall_accuracy"] == pytest.approx([0.7354, 1], abs=1e-4)
    assert found["classes"]["a"]["intervals"]["f1"] == pytest.approx([0.5407, 1], abs=1e-4)


def strips(*spans, height=1):
    return np.array([shapely.box(a, 0, b, height) for a, b in spans])


PARCELS = strips((0, 10), (10, 20), (20, 30), (50, 60))
# One match at IoU 0.8, two parcels merged, and a spurious field beside the untested parcel.
FIELDS = strips((0, 8), (10, 30), (45, 48))
LAND = shapely.box(0, 0, 100, 1)


def scores(complete):
    tested = np.array([True, True, True, False])
    batches = [(batch, tested) for batch in (FIELDS[:1], FIELDS[:0], FIELDS[1:])]
    return object_scores(overlay(PARCELS, batches, complete), complete is not None)


def test_object_scores_worked_by_hand():
    expected = {"n": 3, "recall": 1 / 3, "mean_best_iou": 0.6, "precision": 0.5}
    expected |= {"object_f1": 0.4, "panoptic_quality": 0.32, "over_segmentation": 0.2 / 3}
    expected |= {"under_segmentation": 1 / 3, "area_weighted_iou": 0.6}
    assert {key: scores(LAND)[key] for key in expected} == pytest.approx(expected)


def test_sparse_parcels_give_recall_alone():
    sparse = scores(None)
    assert (sparse["recall"], sparse["precision"], sparse["object_f1"]) == (1 / 3, None, None)


def test_boundary_distance_and_size_classes():
    parcels = np.array([shapely.Point(0, 0).buffer(100, 64), shapely.Point(500, 0).buffer(20)])
    found = object_scores(
        overlay(parcels, [(shapely.buffer(parcels[:1], -3), np.ones(2, bool))], None), False
    )
    assert found["boundary_distance_m"] == pytest.approx(3, abs=0.02)
    assert [own["recall"] for own in found["by_size"].values()] == [0, None, 1, None]


def test_each_verdict():
    parcels = np.append(PARCELS, strips((70, 80)))
    fields = np.append(FIELDS, strips((70, 75), (75, 80)))
    found = verdicts(overlay(parcels, [(fields, np.ones(5, bool))], LAND))
    assert found["verdict"].tolist() == [
        "matched",
        "merged",
        "spurious",
        "split",
        "split",
        "missed",
    ]
    assert found["geometry"].iloc[-1] == PARCELS[3]


def test_tile_scores_by_hand():
    """The first tile has a square parcel; the second a strip, with a field that reaches back."""
    parcels = np.array([shapely.box(0, 0, 100, 100), shapely.box(2560, 0, 3560, 10)])
    fields = np.array([shapely.box(0, 0, 100, 50), shapely.box(2060, 0, 3560, 10)])
    land = shapely.box(0, 0, 5000, 100)
    found = tile_scores(overlay(parcels, [(fields, np.ones(2, bool))], land), land)
    measures = ("iou", "precision", "recall", "f_score")
    assert [found["high compactness"][name] for name in measures] == pytest.approx(
        [1 / 3, 0.5, 0.5, 0.5]
    )
    assert (found["low compactness"]["iou"], found["all"]["f_score"]) == pytest.approx((1, 0.75))


def test_boundary_scores_by_hand():
    tally, known = BoundaryTally(), np.ones((20, 20), bool)
    drawn = known & (np.arange(20) == 5)
    # Right but faint; and then sure, but a pixel off, with a faint line in the right place.
    tally.add(0.3 * drawn, drawn, known)
    tally.add(0.9 * np.roll(drawn, 1, 1) + 0.1 * drawn, drawn, known)
    found = tally.scores(graded=True)
    assert found["strict"] == pytest.approx(
        {"precision": 0, "recall": 0, "f1": 0, "iou": 0, "ods": 0.8, "ois": 5 / 6}
    )
    assert found["tolerant"] == pytest.approx(
        {"precision": 1, "recall": 0.5, "f1": 2 / 3, "iou": 0.5, "ods": 1, "ois": 1}
    )


@needs_shared
def test_the_published_values_of_segmetric():
    parcels, fields = (
        gpd.read_file(SHARED / "br-segmetric/segmetric.gpkg", layer=f"sample_{name}_sf")
        .to_crs(6933)
        .geometry.to_numpy()
        for name in ("ref", "seg")
    )
    found = object_scores(overlay(parcels, [(fields, np.ones(5, bool))], None), True)
    names = ("area_fit_index", "over_segmentation", "under_segmentation", "f_measure")
    assert [found[name] for name in names] == pytest.approx(
        [-0.007097452, 0.17341468, 0.08617454, 0.84728616], abs=1e-5
    )


@needs_shared
def test_agreement_with_the_independent_scorer_on_the_naip_parcels(tmp_path):
    reference = SHARED / "us-naip-parcels/validation.gpkg"
    parcels = gpd.read_file(reference).make_valid()
    blurred = parcels.iloc[20:].translate(9, -6).buffer(4).explode()
    gpd.GeoSeries([*blurred, *parcels[:10].centroid.buffer(12)], crs=parcels.crs).to_file(
        tmp_path / "m.gpkg", layer="fields"
    )
    command = [
        sys.executable,
        SHARED.parent / "tools/score_fields.py",
        tmp_path / "m.gpkg",
        reference,
    ]
    theirs = json.loads(subprocess.check_output(command))
    score_fields.main(tmp_path / "m.gpkg", reference, tmp_path, complete=True)
    ours = json.loads((tmp_path / "fields.json").read_text())
    assert 0.3 < theirs["object_f1"] < 0.95
    for name in ("recall", "mean_best_iou", "precision", "object_f1", "panoptic_quality"):
        assert ours[name] == pytest.approx(theirs[name], abs=1e-4)

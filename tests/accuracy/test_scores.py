import numpy as np
import pytest
import shapely
from sklearn import metrics

from acreage.accuracy.classes import class_scores, confusion
from acreage.accuracy.objects import ObjectTally


def test_class_scores_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    reference = random.integers(3, size=500)
    mapped = np.where(random.random(500) < 0.7, reference, random.integers(2, size=500))
    scores = class_scores(confusion(mapped, reference, 4), list("abcd"))
    assert scores["overall_accuracy"] == pytest.approx(metrics.accuracy_score(reference, mapped))
    assert scores["kappa"] == pytest.approx(metrics.cohen_kappa_score(reference, mapped))
    ours = [list(scores["classes"][name].values()) for name in "abc"]
    precision, recall, f1, count = metrics.precision_recall_fscore_support(reference, mapped)
    np.testing.assert_allclose(ours, np.transpose([count, precision, recall, f1]))
    assert list(scores["classes"]["d"].values()) == [0, None, None, None]


def strips(*spans):
    return np.array([shapely.box(a, 0, b, 1) for a, b in spans])


PARCELS = strips((0, 10), (10, 20), (20, 30), (50, 60))
# One match at IoU 0.8, two parcels merged, and a spurious field beside the untested parcel.
FIELDS = strips((0, 8), (10, 30), (45, 48))


def scores(complete):
    tally = ObjectTally(PARCELS, complete)
    for batch in (FIELDS[:1], FIELDS[:0], FIELDS[1:]):
        tally.add(batch, np.array([True, True, True, False]))
    return tally.scores()


def test_object_scores_worked_by_hand():
    expected = {"n": 3, "recall": 1 / 3, "mean_best_iou": 0.6, "precision": 0.5}
    expected |= {"object_f1": 0.4, "panoptic_quality": 0.32}
    assert scores(shapely.box(0, 0, 60, 1)) == pytest.approx(expected)


def test_sparse_parcels_give_recall_alone():
    sparse = scores(None)
    assert (sparse["recall"], sparse["precision"], sparse["object_f1"]) == (1 / 3, None, None)

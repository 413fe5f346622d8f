import higra
import numpy as np
import pytest
from scipy import ndimage
from sklearn.metrics import adjusted_rand_score

from acreage.accuracy.segments import area_weighted_iou, panoptic_quality
from acreage.config.fields import Delineation
from acreage.fields.instances import BOUNDARY_THRESHOLDS, chosen_thresholds, delineate
from acreage.fields.merging import merge_unbacked
from acreage.fields.mrs import MrsParameters, segment
from acreage.fields.tuning import tune_thresholds
from acreage.fields.watershed import basins
from acreage.learning.blocks import Block
from acreage.learning.card import Thresholds


def defaults(separation):
    return Thresholds(separation=separation, boundary_threshold=BOUNDARY_THRESHOLDS[separation][0])


@pytest.mark.parametrize("depth", [0.05, 0.2])
def test_the_watershed_is_higras(depth):
    noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(120, 150)), 2.5)
    boundary = np.rint((noise - noise.min()) / np.ptp(noise) * 254) / 254
    graph = higra.get_8_adjacency_graph(boundary.shape)
    weights = higra.weight_graph(graph, np.rint(boundary * 254), higra.WeightFunction.mean)
    tree, altitudes = higra.watershed_hierarchy_by_dynamics(graph, weights)
    theirs = higra.labelisation_horizontal_cut_from_threshold(tree, altitudes, depth * 254)
    ours = basins(boundary, depth)
    assert len(np.unique(ours)) == len(np.unique(theirs)) > 5
    assert adjusted_rand_score(ours.ravel(), theirs.ravel()) > 0.97  # they break ties differently


@pytest.mark.parametrize(
    ("ground", "ridge", "width", "fields"), [(0, 0.3, 2, 2), (0, 0.3, 1, 1), (0.5, 0.65, 2, 1)]
)
def test_the_watershed_thresholds_depth_and_not_probability(ground, ridge, width, fields):
    boundary = np.full((10, 20), float(ground))
    boundary[:, 9 : 9 + width] = ridge
    assert basins(boundary, 0.2).max() == fields


@pytest.mark.parametrize(("backed_rows", "regions"), [(7, 2), (6, 1)])
def test_a_line_stays_if_seven_tenths_of_it_is_backed(backed_rows, regions):
    numbers = np.repeat([[1, 1, 2, 2]], 10, axis=0)
    backed = np.broadcast_to(np.arange(10)[:, None] < backed_rows, (10, 4))
    assert len(np.unique(merge_unbacked(numbers, backed))) == regions


def test_a_short_unbacked_contact_does_not_open_a_long_boundary():
    numbers = np.repeat([[1, 1, 3, 3]], 10, axis=0)
    numbers[9, :2] = 2
    backed = np.zeros((10, 4), bool)
    backed[:9, 2] = True
    merged = merge_unbacked(numbers, backed)
    assert merged[9, 0] == merged[0, 0] != merged[0, 3]


@pytest.mark.parametrize("separation", BOUNDARY_THRESHOLDS)
def test_thin_boundaries_are_shared_and_wide_strips_belong_to_no_field(separation):
    extent, boundary = np.ones((40, 120), np.float32), np.zeros((40, 120), np.float32)
    boundary[:, 19:21] = 1  # two rims
    boundary[:, 38:43], extent[:, 39:42] = 1, 0  # a gap of 3
    boundary[:, 59:67], extent[:, 60:66] = 1, 0  # a track of 6
    boundary[:, 85:99] = 1  # a belt that the network calls boundary
    numbers = delineate(extent, boundary, defaults(separation), rim_px=1, gap_px=4)
    row = numbers[20]
    assert len(np.unique(numbers[numbers > 0])) == 5
    assert np.flatnonzero(np.diff(row)).tolist()[0] == 19
    assert row[:60].all()
    assert not row[60:66].any()
    assert not row[88:96].any()


@pytest.mark.parametrize("separation", BOUNDARY_THRESHOLDS)
def test_no_data_holds_no_field(separation):
    nothing = np.full((20, 30), -1 / 254, np.float32)
    assert not delineate(nothing, nothing, defaults(separation), 1, 4).any()


def test_tuning_finds_faint_boundaries_and_the_user_can_overrule_it():
    instance = np.repeat([np.arange(60) // 20 + 1], 30, axis=0)
    boundary = np.zeros((30, 60), np.float32)
    boundary[:, [19, 20, 39, 40]] = 0.16
    block = Block(None, np.array([instance] * 4))
    tuned = tune_thresholds(
        [np.array([np.ones_like(boundary), boundary])], [block], np.array([600]), 1
    )
    assert [t.validation_quality for t in tuned] == pytest.approx([1, 1, 1], abs=0.05)
    assert all(t.boundary_threshold < 0.16 for t in tuned)
    chosen = chosen_thresholds(tuned, Delineation(separation="components", extent_threshold=0.4))
    assert (chosen.separation, chosen.extent_threshold, chosen.boundary_threshold) == (
        "components",
        0.4,
        0.15,
    )


def test_tuning_scores_worked_by_hand():
    reference = np.array([[1, 1, 1, 1, 2, 2, 0, 0, -1, -1]])
    found = np.array([[1, 1, 1, 2, 2, 2, 3, 3, 4, 4]])
    assert panoptic_quality([(found, reference)]) == pytest.approx((3 / 4 + 2 / 3) / 2.5)
    assert area_weighted_iou([(found, reference)]) == pytest.approx((3 * 3 / 4 + 3 * 2 / 3) / 8)


@pytest.mark.parametrize(("shape", "cost"), [(0, 10), (0.5, 5 + 0.5 * 0.5 * (6 * 2**0.5 - 8))])
def test_two_pixels_merge_when_their_cost_is_under_scale_squared(shape, cost):
    image, usable = np.array([[[0.0, 10.0]]]), np.ones((1, 2), bool)
    for margin, segments in ((-1e-6, 2), (1e-6, 1)):
        parameters = MrsParameters(scale=(cost + margin) ** 0.5, shape=shape, compactness=0.5)
        assert len(np.unique(segment(image, usable, parameters))) == segments


def test_mrs_recovers_noisy_patches_and_stops_when_no_merge_is_cheap():
    random = np.random.default_rng(0)
    patches = np.arange(12).reshape(3, 4).repeat(25, 0).repeat(20, 1)
    image = random.permutation(12)[patches] * 40.0 + random.normal(0, 3, (2, 75, 80))
    usable = patches != 5
    numbers = segment(image, usable, MrsParameters(scale=30, shape=0, compactness=0.5))
    assert adjusted_rand_score(numbers.ravel(), patches.ravel()) == 1
    assert not numbers[~usable].any()

    def spread(mask):
        return mask.sum() * image[:, mask].std(axis=1).sum()

    small = segment(image, usable, MrsParameters(scale=4, shape=0, compactness=0.5))
    for a, b in {
        (a, b)
        for a, b in zip(small[:20, :-1].ravel(), small[:20, 1:].ravel(), strict=True)
        if a != b
    }:
        assert spread((small == a) | (small == b)) - spread(small == a) - spread(small == b) >= 16

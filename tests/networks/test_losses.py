"""Each loss against a value worked by hand. The last pixel is unknown, and must not count."""

from math import log

import pytest
import torch

from acreage.networks import losses
from acreage.networks.dcfenet import bibranch_loss

P = torch.tensor([[[[0.8, 0.4, 0.2, 0.9]]]])
LOGITS = torch.logit(P)
TARGET = torch.tensor([[[[1.0, 0.0, 0.0, -1.0]]]])
HIT, MISSES = -log(0.8), -log(0.6) - log(0.8)
DICE = 1 - (2 * 0.8 + 1) / (1.4 + 1 + 1)
FOCAL = (0.9 * 0.2**2 * HIT - 0.1 * 0.4**2 * log(0.6) - 0.1 * 0.2**2 * log(0.8)) / 3


def close(value):
    return pytest.approx(value, abs=1e-4)


def test_cross_entropies():
    assert losses.cross_entropy(LOGITS, TARGET).item() == close((HIT + MISSES) / 3)
    balanced = (2 / 3 * HIT + 1.1 / 3 * MISSES) / 3
    assert losses.balanced_cross_entropy(LOGITS, TARGET).item() == close(balanced)
    assert losses.focal(LOGITS, TARGET).item() == close(FOCAL)


def test_dice():
    assert losses.dice(P, TARGET).item() == close(DICE)


def test_tanimoto():
    direct, complement = 0.8 / (0.84 + 1 - 0.8), 1.4 / (1.04 + 2 - 1.4)
    assert losses.tanimoto(P, TARGET).item() == close(1 - (direct + complement) / 2)
    deeper = 0.8 / (2 * 1.84 - 3 * 0.8) + 1.4 / (2 * 3.04 - 3 * 1.4)
    similarity = losses.fractal_tanimoto(P[..., :3], TARGET[..., :3], (3,), depth=2)
    assert similarity.item() == close((direct + complement + deeper) / 4)


def test_the_skeleton_of_a_band_is_its_centreline():
    band = torch.zeros(1, 1, 9, 12)
    band[..., 2:7, :] = 1
    assert losses.soft_skeleton(band)[0, 0].sum(1).tolist() == [0, 0, 0, 0, 12, 0, 0, 0, 0]


def test_centreline_dice_minds_a_break_and_not_thickness():
    line, thick = torch.zeros(2, 1, 1, 9, 12)
    line[..., 4, :], thick[..., 3:6, :] = 1, 1
    broken = line.clone()
    broken[..., 4:8] = 0
    assert losses.centreline_dice(thick, line).item() == 0
    assert losses.centreline_dice(broken, line).item() == close(1 - 2 * (9 / 13) / (1 + 9 / 13))


@pytest.mark.parametrize("ramp", [0, 0.5])
def test_dcfenets_whole_loss(ramp):
    boundary = (HIT + MISSES) / 3 + DICE + 0.5 * 1.4 / 3
    skeleton = FOCAL + losses.centreline_dice(P, TARGET).item()
    fused = 0.3 * (2 * HIT + MISSES) / 3 + 0.2 * 0.6 / 3
    expected = 0.5 * boundary + ramp * (0.2 * skeleton + 0.1 * DICE) + fused
    assert bibranch_loss(LOGITS, LOGITS, P, TARGET, ramp).item() == close(expected)

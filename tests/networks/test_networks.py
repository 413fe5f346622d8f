import numpy as np
import pytest
import torch
from scipy import ndimage
from torchvision.models.detection import maskrcnn_resnet50_fpn

from acreage.config.network import NetworkShape
from acreage.learning.engine import Engine
from acreage.learning.export import to_onnx
from acreage.learning.weights import build_network, predict_eagerly
from acreage.networks.unet import PlainUNet

SMALL = {
    "unet": ("unet", {"width": 8}),
    "unet with an encoder": ("unet", {"width": 8, "encoder": "resnet10t"}),
    "dcfenet": ("dcfenet", {}),
    "dexined": ("dexined", {}),
    "fractal": ("fractal", {"width": 8, "depth": 2}),
    "bsinet": ("bsinet", {"width": 8}),
    "maskrcnn": ("maskrcnn", {"width": 4, "encoder": "resnet10t"}),
}


def build(architecture, shape, channels=3):
    torch.manual_seed(0)
    return build_network(architecture, channels, NetworkShape(pretrained=False, **shape))


def size(network):
    return sum(parameter.numel() for parameter in network.parameters())


def test_the_plain_unet_has_its_published_size():
    assert size(PlainUNet(3, 1, 32)) == 4_318_401


@pytest.mark.parametrize(
    ("architecture", "channels", "published", "tolerance"),
    [
        # Ours add an extent head, or give one logit where the original gives two.
        ("dcfenet", 3, 18_389_090, 1e-5),
        ("dexined", 3, 35_215_245, 1e-5),
        ("bsinet", 3, 7_846_853, 1e-5),
        ("fractal", 4, 64_280_000, 1e-3),
    ],
)
def test_sizes(architecture, channels, published, tolerance):
    with torch.device("meta"):
        assert size(build(architecture, {}, channels)) == pytest.approx(published, rel=tolerance)


def test_mask_rcnn_is_torchvisions_with_the_papers_anchors():
    network = build("maskrcnn", {"encoder": "resnet50"})

    peer = maskrcnn_resnet50_fpn(weights_backbone=None, num_classes=2)
    two_more_anchors = 2 * 5 * (256 + 1)
    assert size(network) == size(peer) + two_more_anchors
    anchors = network.body.rpn.anchor_generator
    assert anchors.sizes == [(8,), (16,), (32,), (64,), (128,)]
    assert anchors.aspect_ratios[0] == (0.1, 0.5, 1, 2, 4)


def squares(random, count):
    """Bright rectangles on dark ground, with their targets."""
    instance = np.zeros((count, 1, 32, 32), np.float32)
    for plane in instance:
        row, col, height, width = random.integers((2, 2, 12, 12), (12, 12, 19, 19))
        plane[:, row : row + height, col : col + width] = 1
    inner = ndimage.minimum_filter(instance, (1, 1, 5, 5))
    images = np.float32(2 * instance - 1 + random.normal(0, 0.2, (count, 3, 32, 32)))
    planes = {
        "extent": instance,
        "boundary": instance - inner,
        "distance": inner,
        "instance": instance,
    }
    return images, {name: torch.from_numpy(plane) for name, plane in planes.items()}


@pytest.mark.parametrize("name", SMALL)
def test_it_learns_a_small_problem_and_exports_faithfully(name, tmp_path):
    network, random = build(*SMALL[name]), np.random.default_rng(0)
    steps, rate = {"dexined": (25, 1e-3), "dcfenet": (50, 1e-3), "maskrcnn": (150, 1e-3)}.get(
        name, (100, 3e-3)
    )
    optimiser = torch.optim.Adam(network.parameters(), rate, fused=True)
    for step in range(steps):
        images, targets = squares(random, 4)
        optimiser.zero_grad()
        network.train().loss(torch.from_numpy(images), targets, step / steps).backward()
        optimiser.step()

    images, targets = squares(random, 8)
    predicted = np.array([predict_eagerly(network, image) for image in images])
    # Mask R-CNN learns the shape, and its rim is drawn; DexiNed's extent is of 16 px cells.
    layer = "extent" if name == "maskrcnn" else "boundary"
    found, actual = (
        predicted[:, network.layers.index(layer)] > 0.5,
        targets[layer][:, 0].numpy() > 0,
    )
    assert 2 * (found & actual).sum() / (found.sum() + actual.sum()) > 0.6

    if network.exportable:
        to_onnx(network, torch.from_numpy(images[:1]), tmp_path / "model.onnx")
        larger = np.tile(images[0], (2, 3))
        exported = Engine(tmp_path / "model.onnx", 3, len(network.layers))(larger)
        np.testing.assert_allclose(exported, predict_eagerly(network, larger), atol=2e-3)


@pytest.mark.parametrize(
    ("ta_aspp", "dual_branch", "dual_loss"), [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 1, 1), (1, 1, 1)]
)
def test_each_dcfenet_ablation_uses_all_it_has(ta_aspp, dual_branch, dual_loss):
    network = build(
        "dcfenet", {"ta_aspp": ta_aspp, "dual_branch": dual_branch, "dual_loss": dual_loss}
    )
    images, targets = squares(np.random.default_rng(0), 2)
    network.loss(torch.from_numpy(images), targets, 1).backward()
    assert all(parameter.grad is not None for parameter in network.parameters())
    assert (hasattr(network, "aspp"), hasattr(network, "gates")) == (ta_aspp, dual_branch)

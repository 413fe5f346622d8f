"""BsiNet: a U-Net without batch normalisation, with spatial group enhancement and three heads."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acreage.config.network import NetworkShape
from acreage.networks.base import Network, Targets, resized
from acreage.networks.losses import cross_entropy, known_mean

_POOLING = (2, 2, 2, 4)


def _level(inputs: int, outputs: int) -> nn.Sequential:
    first, second = (
        nn.Conv2d(inputs, outputs, 3, padding=1),
        nn.Conv2d(outputs, outputs, 3, padding=1),
    )
    for convolution in (first, second):
        # With no normalisation, PyTorch's default lets the signal fade over eighteen layers.
        nn.init.kaiming_normal_(convolution.weight, nonlinearity="relu")
    return nn.Sequential(first, nn.ReLU(inplace=True), second, nn.ReLU(inplace=True))


class SpatialGroupEnhancement(nn.Module):
    """With one channel in each group, as the published 32 groups of 32 channels have."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.zeros(width, 1, 1))
        self.shift = nn.Parameter(torch.ones(width, 1, 1))

    def forward(self, x: Tensor) -> Tensor:
        likeness = F.instance_norm(x * x.mean((2, 3), keepdim=True))
        return x * (likeness * self.scale + self.shift).sigmoid()


class BsiNet(Network):
    layers = ("extent", "boundary", "distance")
    pools_globally = True

    def __init__(self, channels: int, shape: NetworkShape) -> None:
        super().__init__()
        widths = [shape.width * 2**level for level in range(5)]
        self.down = nn.ModuleList(_level(a, b) for a, b in pairwise([channels, *widths]))
        self.up = nn.ModuleList(_level(3 * width, width) for width in widths[-2::-1])
        self.enhance = SpatialGroupEnhancement(shape.width)
        # One logit is what a softmax over two classes amounts to.
        self.heads = nn.Conv2d(shape.width, len(self.layers), 1)

    def _logits(self, images: Tensor) -> Tensor:
        skips = [x := self.down[0](images)]
        for level, factor in zip(list(self.down)[1:], _POOLING, strict=True):
            skips.append(x := level(F.max_pool2d(x, factor)))
        for level, factor, skip in zip(self.up, _POOLING[::-1], skips[-2::-1], strict=True):
            x = level(torch.cat([resized(x, factor, "nearest"), skip], 1))
        logits: Tensor = self.heads(self.enhance(x))
        return logits

    def forward(self, images: Tensor) -> Tensor:
        return self._logits(images).sigmoid()

    def loss(self, images: Tensor, targets: Targets, progress: float) -> Tensor:
        extent, boundary, distance = self._logits(images)[:, :, None].unbind(1)
        return (
            cross_entropy(extent, targets["extent"])
            + cross_entropy(boundary, targets["boundary"])
            + known_mean((distance.sigmoid() - targets["distance"]) ** 2, targets["distance"])
        )

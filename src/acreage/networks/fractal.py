"""FracTAL ResUNet, with distance, boundary and extent heads that build on one another."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acreage.config.network import NetworkShape
from acreage.networks.base import Network, Targets, resized
from acreage.networks.losses import fractal_tanimoto, tanimoto

_NORM_GROUPS = 4
_FIRST_HEADS = 4
_ATTENTION_DEPTH = 5
_PYRAMID = (1, 2, 4, 8)


def conv_norm(inputs: int, outputs: int, size: int = 1, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.GroupNorm(math.gcd(_NORM_GROUPS, outputs), outputs))


def lift(inputs: int, outputs: int, size: int = 1) -> nn.Sequential:
    return nn.Sequential(conv_norm(inputs, outputs, size), nn.ReLU())


class Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.projections = nn.ModuleList(conv_norm(width, width, 3) for _ in "qkv")
        self.norm = nn.GroupNorm(_NORM_GROUPS, width)

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = (projection(x).sigmoid() for projection in self.projections)
        spatial, channel = (
            fractal_tanimoto(query, key, axes, _ATTENTION_DEPTH) for axes in ((1,), (2, 3))
        )
        attended: Tensor = self.norm(value * (spatial + channel) / 2)
        return attended


class Unit(nn.Module):
    def __init__(self, width: int, groups: int) -> None:
        super().__init__()
        self.residual = nn.Sequential()
        for bias in (False, True):
            convolution = nn.Conv2d(width, width, 3, padding=1, groups=groups, bias=bias)
            self.residual.extend([nn.GroupNorm(_NORM_GROUPS, width), nn.ReLU(), convolution])
        self.attention = Attention(width)
        self.gamma = nn.Parameter(torch.zeros(()))

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = (x + self.residual(x)) * (1 + self.gamma * self.attention(x))
        return result


class PyramidPooling(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.levels = nn.ModuleList(conv_norm(width, width) for _ in _PYRAMID)
        self.merge = conv_norm(width * (1 + len(_PYRAMID)), width)

    def forward(self, x: Tensor) -> Tensor:
        batch, width, height, across = x.shape
        pooled = [x]
        for cells, level in zip(_PYRAMID, self.levels, strict=True):
            # Normalising before expanding gives the same values, since cells are of equal size.
            largest = x.reshape(batch, width, cells, height // cells, cells, across // cells).amax(
                (3, 5)
            )
            pooled.append(F.interpolate(level(largest), (height, across)))
        return F.relu(self.merge(torch.cat(pooled, 1)))


class FracTALResUNet(Network):
    layers = ("extent", "boundary", "distance")
    pools_globally = True

    def __init__(self, channels: int, shape: NetworkShape) -> None:
        super().__init__()
        width, levels = shape.width, range(shape.depth)
        self.multiple_px = _PYRAMID[-1] * 2 ** (shape.depth - 1)
        widths = [width * 2**level for level in levels]
        groups = [math.gcd(_FIRST_HEADS * 2**level, widths[level]) for level in levels]
        self.stem = conv_norm(channels, width)
        self.down = nn.ModuleList(
            nn.Sequential(
                conv_norm(w // 2, w, 3, stride=2) if w > width else nn.Identity(), Unit(w, g)
            )
            for w, g in zip(widths, groups, strict=True)
        )
        self.middle = PyramidPooling(widths[-1])
        self.narrow = nn.ModuleList(lift(2 * w, w // 2) for w in widths[-2::-1])
        self.up = nn.ModuleList(
            nn.Sequential(conv_norm(w + w // 2, w), Unit(w, math.gcd(2 * g, w)))
            for w, g in zip(widths[-2::-1], groups[-2::-1], strict=True)
        )
        self.pooled = nn.Sequential(PyramidPooling(2 * width), lift(2 * width, width))
        self.distance, self.boundary, self.extent = (
            nn.Sequential(lift(2 * width, width, 3), lift(width, width, 3), nn.Conv2d(width, 1, 1))
            for _ in range(3)
        )
        self.lift_distance, self.lift_boundary = lift(1, width), lift(1, width)
        self.lift_both = lift(2 * width, width)
        self.sharpness = nn.Parameter(torch.ones(()))

    def forward(self, images: Tensor) -> Tensor:
        x = stem = self.stem(images)
        skips = [x := level(x) for level in self.down]
        x = self.middle(x)
        for narrow, level, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            x = level(torch.cat([resized(narrow(x), 2, "nearest"), skip], 1))
        features = torch.cat([stem, x], 1)
        pooled = self.pooled(features)
        distance = self.distance(features).sigmoid()
        from_distance = self.lift_distance(distance)
        logits = self.boundary(torch.cat([pooled, from_distance], 1))
        boundary = (logits / (0.01 + self.sharpness.sigmoid())).sigmoid()
        both = self.lift_both(torch.cat([self.lift_boundary(boundary), from_distance], 1))
        extent = self.extent(torch.cat([both, pooled], 1)).sigmoid()
        return torch.cat([extent, boundary, distance], 1)

    def loss(self, images: Tensor, targets: Targets, progress: float) -> Tensor:
        outputs = zip(self.layers, self(images).split(1, dim=1), strict=True)
        return torch.stack([tanimoto(output, targets[name]) for name, output in outputs]).mean()

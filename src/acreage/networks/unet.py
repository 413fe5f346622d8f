"""U-Net with bilinear upsampling: 4.32 million parameters at width 32."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acreage.networks.base import Network, Targets, double_conv
from acreage.networks.losses import cross_entropy, dice


class UNetBody(nn.Module):
    def __init__(self, channels: int, outputs: int, width: int) -> None:
        super().__init__()
        widths = [channels, width, 2 * width, 4 * width, 8 * width, 8 * width]
        self.down = nn.ModuleList(double_conv(a, b, b) for a, b in pairwise(widths))
        self.up = nn.ModuleList(
            double_conv(2 * skip, skip, max(skip // 2, width)) for skip in widths[4:0:-1]
        )
        self.head = nn.Conv2d(width, outputs, 1)

    def forward(self, x: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for level in self.down:
            x = level(F.max_pool2d(x, 2) if skips else x)
            skips.append(x)
        for level, skip in zip(self.up, skips[-2::-1], strict=True):
            x = level(torch.cat([skip, F.interpolate(x, scale_factor=2, mode="bilinear")], 1))
        logits: Tensor = self.head(x)
        return logits


class UNet(Network):
    layers = ("extent", "boundary")

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.body = UNetBody(channels, len(self.layers), width)

    def forward(self, images: Tensor) -> Tensor:
        return torch.sigmoid(self.body(images))

    def loss(self, images: Tensor, targets: Targets) -> Tensor:
        heads = zip(self.layers, self.body(images).float().split(1, dim=1), strict=True)
        terms = [cross_entropy(x, targets[n]) + dice(x.sigmoid(), targets[n]) for n, x in heads]
        return torch.stack(terms).sum()

"""ResU-Net (Zhang, Liu and Wang 2018): a U-Net of pre-activated residual blocks."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from acreage.networks.base import conv_bn_relu


class _Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1, *, first: bool = False) -> None:
        super().__init__()
        self.main = nn.Sequential(
            *([] if first else [nn.BatchNorm2d(inputs), nn.ReLU()]),
            conv_bn_relu(inputs, outputs, stride=stride),
            nn.Conv2d(outputs, outputs, 3, padding=1),
        )
        self.shortcut = nn.Sequential(
            nn.Conv2d(inputs, outputs, 3, stride, 1),
            nn.Identity() if first else nn.BatchNorm2d(outputs),
        )

    def forward(self, x: Tensor) -> Tensor:
        total: Tensor = self.main(x) + self.shortcut(x)
        return total


class ResUNet(nn.Module):
    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        widths = [width * 2**level for level in range(1, 5)]
        self.down = nn.ModuleList(
            [
                _Residual(channels, widths[0], first=True),
                *(_Residual(a, b, 2) for a, b in pairwise(widths)),
            ]
        )
        self.enlarge = nn.ModuleList(nn.ConvTranspose2d(own, own, 2, 2) for own in widths[:0:-1])
        self.up = nn.ModuleList(_Residual(3 * own, own) for own in widths[-2::-1])
        self.head = nn.Conv2d(widths[0], 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        skips = [x := level(x) for level in self.down]
        for enlarge, level, skip in zip(self.enlarge, self.up, skips[-2::-1], strict=True):
            x = level(torch.cat([enlarge(x), skip], 1))
        logits: Tensor = self.head(x)
        return logits

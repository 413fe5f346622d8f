"""Attention U-Net (Oktay et al. 2018): each skip is gated by the decoder."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acreage.networks.base import conv_bn_relu, double_conv, resized


def _projection(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs))


class _GatedLevel(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.enlarge = conv_bn_relu(2 * width, width)
        self.of_decoder, self.of_skip = (_projection(width, width // 2) for _ in range(2))
        self.gate = _projection(width // 2, 1)
        self.merge = double_conv(2 * width, width, width)

    def forward(self, x: Tensor, skip: Tensor) -> Tensor:
        x = self.enlarge(resized(x, 2, "nearest"))
        attention = self.gate(F.relu(self.of_decoder(x) + self.of_skip(skip))).sigmoid()
        merged: Tensor = self.merge(torch.cat([skip * attention, x], 1))
        return merged


class AttentionUNet(nn.Module):
    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        widths = [width * 2**level for level in range(1, 6)]
        self.down = nn.ModuleList(double_conv(a, b, b) for a, b in pairwise([channels, *widths]))
        self.up = nn.ModuleList(_GatedLevel(own) for own in widths[-2::-1])
        self.head = nn.Conv2d(widths[0], 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for level in self.down:
            skips.append(x := level(F.max_pool2d(x, 2) if skips else x))
        for level, skip in zip(self.up, skips[-2::-1], strict=True):
            x = level(x, skip)
        logits: Tensor = self.head(x)
        return logits

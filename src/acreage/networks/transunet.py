"""TransUNet, in the variant whose size the shelterbelt study reports."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acreage.networks.base import conv_bn_relu, double_conv, resized

_POSITIONS = 16  # a side, for chips of 256 px; other sizes interpolate them


class _Bottleneck(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        width = 2 * inputs
        self.main = nn.Sequential(
            conv_bn_relu(inputs, width, 1),
            conv_bn_relu(width, width, stride=2),
            conv_bn_relu(width, width, 1)[:2],
        )
        self.shortcut = conv_bn_relu(inputs, width, 1, stride=2)[:2]

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.main(x) + self.shortcut(x))


class TransUNet(nn.Module):
    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        stem, tokens = 4 * width, 32 * width
        self.down = nn.ModuleList(
            [conv_bn_relu(channels, stem, 7, stride=2), *(_Bottleneck(stem * n) for n in (1, 2, 4))]
        )
        self.project = nn.Conv2d(tokens, tokens, 1)
        self.positions = nn.Parameter(0.02 * torch.randn(1, tokens, _POSITIONS, _POSITIONS))
        self.transformer = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(
                    tokens, 4, tokens // 2, activation="gelu", batch_first=True
                )
                for _ in range(8)
            )
        )
        self.narrow = conv_bn_relu(tokens, 4 * stem)
        stages = (
            (8 * stem, 2 * stem),
            (4 * stem, stem),
            (2 * stem, stem // 2),
            (stem // 2, stem // 8),
        )
        self.up = nn.ModuleList(double_conv(inputs, own, own) for inputs, own in stages)
        self.head = nn.Conv2d(stem // 8, 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        *skips, x = [x := level(x) for level in self.down]
        x = self.project(x) + F.interpolate(self.positions, x.shape[2:], mode="bilinear")
        x = self.narrow(
            self.transformer(x.flatten(2).transpose(1, 2)).transpose(1, 2).reshape(x.shape)
        )
        for level in self.up:
            x = level(torch.cat([resized(x, 2), skips.pop()], 1) if skips else resized(x, 2))
        logits: Tensor = self.head(x)
        return logits

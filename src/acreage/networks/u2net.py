"""U²-Net (Qin et al. 2020): a U of small U-Nets, with a side output at each level."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acreage.networks.base import conv_bn_relu, resized

# Each block's levels, middle and output channels. One of 0 levels dilates, and does not pool.
_ENCODER = ((7, 32, 64), (6, 32, 128), (5, 64, 256), (4, 128, 512), (0, 256, 512), (0, 256, 512))
_DECODER = ((0, 256, 512), (4, 128, 256), (5, 64, 128), (6, 32, 64), (7, 16, 64))


class _SmallU(nn.Module):
    def __init__(self, inputs: int, levels: int, middle: int, outputs: int) -> None:
        super().__init__()
        self.factor = 2 if levels else 1
        *rates, deepest = [*[1] * (levels - 1), 2] if levels else [1, 2, 4, 8]
        outer = [outputs, *[middle] * (len(rates) - 1)]
        self.entry = conv_bn_relu(inputs, outputs)
        self.down = nn.ModuleList(
            conv_bn_relu(own, middle, dilation=d) for own, d in zip(outer, rates, strict=True)
        )
        self.bottom = conv_bn_relu(middle, middle, dilation=deepest)
        self.up = nn.ModuleList(
            conv_bn_relu(2 * middle, own, dilation=d) for own, d in zip(outer, rates, strict=True)
        )

    def forward(self, x: Tensor) -> Tensor:
        x = entered = self.entry(x)
        skips: list[Tensor] = []
        for level in self.down:
            skips.append(x := level(F.max_pool2d(x, self.factor) if skips else x))
        x = self.bottom(x)
        for depth in reversed(range(len(skips))):
            x = resized(
                self.up[depth](torch.cat([x, skips[depth]], 1)), self.factor if depth else 1
            )
        total: Tensor = x + entered
        return total


class U2Net(nn.Module):
    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.down, self.up = nn.ModuleList(), nn.ModuleList()
        widths = [channels]
        for blocks, rows, joined in ((self.down, _ENCODER, 1), (self.up, _DECODER, 2)):
            for levels, middle, outputs in rows:
                blocks.append(
                    _SmallU(
                        joined * widths[-1], levels, middle * width // 32, outputs * width // 32
                    )
                )
                widths.append(outputs * width // 32)
        self.sides = nn.ModuleList(nn.Conv2d(own, 1, 3, padding=1) for own in widths[-6:])
        self.fuse = nn.Conv2d(6, 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for block in self.down:
            skips.append(x := block(F.max_pool2d(x, 2) if skips else x))
        levels = [x]
        for block, skip in zip(self.up, skips[-2::-1], strict=True):
            levels.append(block(torch.cat([resized(levels[-1], 2), skip], 1)))
        sides = torch.cat(
            [resized(side(levels[n]), 2 ** (5 - n)) for n, side in enumerate(self.sides)], 1
        )
        return torch.cat([self.fuse(sides), sides], 1)

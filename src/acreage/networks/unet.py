"""A three-class U-Net: background, field interior, and the field's rim."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acreage.config.network import NetworkShape
from acreage.networks.base import Network, Targets, conv_bn_relu, double_conv, resized
from acreage.networks.encoders import timm_encoder
from acreage.networks.losses import dice, known_mean


class PlainUNet(nn.Module):
    """With bilinear upsampling: 4.32 million parameters at width 32."""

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
            x = level(torch.cat([skip, resized(x, 2)], 1))
        logits: Tensor = self.head(x)
        return logits


class EncoderUNet(nn.Module):
    """The decoder stops at half resolution and gives four pixels at once, which halves its cost."""

    def __init__(self, channels: int, outputs: int, shape: NetworkShape, encoder: str) -> None:
        super().__init__()
        self.encoder = timm_encoder(encoder, channels, shape.pretrained)
        deepest, *skips = self.encoder.feature_info.channels()[::-1]
        widths = [4 * shape.width, 2 * shape.width, 3 * shape.width // 2, shape.width]
        self.narrow = conv_bn_relu(deepest, widths[0], size=1)
        self.up = nn.ModuleList(
            double_conv(below + skip, width, width)
            for below, skip, width in zip([widths[0], *widths], skips, widths, strict=False)
        )
        self.head = nn.Sequential(
            nn.Conv2d(shape.width, 4 * outputs, 3, padding=1), nn.PixelShuffle(2)
        )

    def forward(self, images: Tensor) -> Tensor:
        x, *skips = self.encoder(images)[::-1]
        x = self.narrow(x)
        for level, skip in zip(self.up, skips, strict=True):
            x = level(torch.cat([skip, resized(x, 2, "nearest")], 1))
        logits: Tensor = self.head(x)
        return logits


def unet_body(channels: int, outputs: int, shape: NetworkShape) -> nn.Module:
    if shape.encoder:
        return EncoderUNet(channels, outputs, shape, shape.encoder)
    return PlainUNet(channels, outputs, shape.width)


class UNet(Network):
    def __init__(self, channels: int, shape: NetworkShape) -> None:
        super().__init__()
        self.body = unet_body(channels, 3, shape)

    def forward(self, images: Tensor) -> Tensor:
        classes = self.body(images).softmax(1)
        return torch.cat([1 - classes[:, :1], classes[:, 2:]], 1)

    def loss(self, images: Tensor, targets: Targets, progress: float) -> Tensor:
        """Categorical cross-entropy, and Dice on the rim, whose pixels are few."""
        logs, extent, boundary = (
            self.body(images).log_softmax(1),
            targets["extent"],
            targets["boundary"],
        )
        actual = (extent + boundary).clamp(min=0).long()
        return known_mean(-logs.gather(1, actual), extent) + dice(logs[:, 2:].exp(), boundary)

"""Swin-UNet (Cao et al. 2022), from torchvision's Swin blocks. Channels come last inside it."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_DEPTHS = (2, 2, 6, 2)


def _stage(width: int, level: int, *, merging: bool = False) -> nn.Sequential:
    # Seconds to import, which the other networks need not pay.
    from torchvision.models.swin_transformer import PatchMerging, SwinTransformerBlock

    return nn.Sequential(
        PatchMerging(width // 2) if merging else nn.Identity(),
        *(
            SwinTransformerBlock(width, 3 * 2**level, [7, 7], [3 * (number % 2)] * 2)
            for number in range(_DEPTHS[level])
        ),
    )


class _Expansion(nn.Module):
    def __init__(self, inputs: int, outputs: int, factor: int) -> None:
        super().__init__()
        self.factor = factor
        self.linear = nn.Linear(inputs, outputs * factor**2, bias=False)
        self.norm = nn.LayerNorm(outputs)

    def forward(self, x: Tensor) -> Tensor:
        spread = F.pixel_shuffle(self.linear(x).permute(0, 3, 1, 2), self.factor)
        normalised: Tensor = self.norm(spread.permute(0, 2, 3, 1))
        return normalised


class SwinUNet(nn.Module):
    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        widths = [3 * width * 2**level for level in range(4)]
        self.patches, self.patch_norm = (
            nn.Conv2d(channels, widths[0], 4, 4),
            nn.LayerNorm(widths[0]),
        )
        self.down = nn.ModuleList(
            _stage(own, level, merging=level > 0) for level, own in enumerate(widths)
        )
        self.norm = nn.LayerNorm(widths[-1])
        self.enlarge = nn.ModuleList(_Expansion(2 * own, own, 2) for own in widths[:-1])
        self.up = nn.ModuleList(
            nn.Sequential(nn.Linear(2 * own, own), _stage(own, level))
            for level, own in enumerate(widths[:-1])
        )
        self.head = nn.Sequential(
            nn.LayerNorm(widths[0]),
            _Expansion(widths[0], widths[0], 4),
            nn.Linear(widths[0], 1, bias=False),
        )

    def forward(self, images: Tensor) -> Tensor:
        x = self.patch_norm(self.patches(images).permute(0, 2, 3, 1))
        skips = [x := stage(x) for stage in self.down]
        x = self.norm(x)
        for level in (2, 1, 0):
            x = self.up[level](torch.cat([self.enlarge[level](x), skips[level]], -1))
        logits: Tensor = self.head(x).permute(0, 3, 1, 2)
        return logits

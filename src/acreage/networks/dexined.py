"""DexiNed, from kornia, for any number of bands."""

import torch
from kornia.models.dexined import DexiNed as KorniaDexiNed
from torch import Tensor, nn

from acreage.networks.base import Network, Targets, resized
from acreage.networks.losses import balanced_cross_entropy, cross_entropy

_OUTPUT_WEIGHTS = (0.7, 0.7, 1.1, 1.1, 0.3, 0.3, 1.3)  # six sides, then the fused one


def _start_as_interpolation(layer: nn.ConvTranspose2d) -> None:
    """From random kernels, the first thousand steps would go into unlearning a chequerboard."""
    size = layer.kernel_size[0]
    tent = (2 - (2 * torch.arange(size) + 1 - size).abs() / 2).clamp(min=0)
    tent = 2 * tent / tent.sum()
    with torch.no_grad():
        layer.weight.copy_(torch.eye(layer.in_channels)[..., None, None] * tent.outer(tent))


class DexiNed(Network):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = KorniaDexiNed(pretrained=False)
        self.body.block_1.conv1 = nn.Conv2d(channels, 32, 3, stride=2, padding=1)
        for layer in self.body.modules():
            if isinstance(layer, nn.ConvTranspose2d):
                _start_as_interpolation(layer)
        self.extent_head = nn.Conv2d(256, 1, 1)  # ours: it tells cropland from other closed shapes

    def _logits(self, images: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Of the extent, and of the seven edge maps."""
        deepest: list[Tensor] = []  # kornia does not return it
        with self.body.up_block_6.register_forward_pre_hook(lambda _, x: deepest.append(x[0])):
            sides = self.body.get_features(images)
        fused = self.body.block_cat(torch.cat(sides, 1))
        return resized(self.extent_head(deepest[0]), 16), [*sides, fused]

    def forward(self, images: Tensor) -> Tensor:
        extent, edges = self._logits(images)
        return torch.cat([extent, edges[-1]], 1).sigmoid()

    def loss(self, images: Tensor, targets: Targets, progress: float) -> Tensor:
        extent, edges = self._logits(images)
        outputs = zip(_OUTPUT_WEIGHTS, edges, strict=True)
        terms = [
            weight * balanced_cross_entropy(edge, targets["boundary"]) for weight, edge in outputs
        ]
        return torch.stack(terms).sum() + 0.3 * cross_entropy(extent, targets["extent"])

"""DCFENet: a boundary decoder guided by a skeleton decoder, on a ResNet-18 with TA-ASPP."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acreage.config.network import NetworkShape
from acreage.networks import losses
from acreage.networks.base import Network, Targets, conv_bn_relu, double_conv, resized
from acreage.networks.encoders import timm_encoder

_SKIPS = (256, 128, 64, 64)  # from stride 16 to stride 2
_SHALLOW = 32
_GUIDANCE = 0.2
_RAMP = 0.5  # the paper's first 100 epochs of 200


class TopologyAwareASPP(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.branches = nn.ModuleList(conv_bn_relu(512, 128, dilation=d) for d in (1, 6, 12, 18))
        self.merge = conv_bn_relu(512, 512, size=1)
        self.attention = nn.Conv2d(_SHALLOW, 512, 1)

    def forward(self, deep: Tensor, shallow: Tensor) -> Tensor:
        merged: Tensor = self.merge(torch.cat([branch(deep) for branch in self.branches], 1))
        attention: Tensor = self.attention(resized(shallow, 1 / 16)).sigmoid()
        return merged * (1 + _GUIDANCE * attention)


def _decoder(widths: tuple[int, ...]) -> nn.ModuleList:
    inputs = zip((512, *widths), _SKIPS, widths, strict=False)
    return nn.ModuleList(double_conv(below + skip, width, width) for below, skip, width in inputs)


class DCFENet(Network):
    """With every switch off, it is the ResNet-18 U-Net of the paper's table 1."""

    def __init__(self, channels: int, shape: NetworkShape) -> None:
        super().__init__()
        self.shape = shape
        self.encoder = timm_encoder("resnet18", channels, shape.pretrained)
        self.boundary_stages = _decoder((256, 128, 64, 64))
        self.boundary_head = nn.Conv2d(64, 1, 1)
        self.extent_head = nn.Conv2d(64, 1, 1)  # ours: it tells cropland from other closed shapes
        if shape.ta_aspp or shape.dual_branch:
            self.shallow = nn.ModuleList(nn.Conv2d(64, _SHALLOW, 1) for _ in range(2))
        if shape.ta_aspp:
            self.aspp = TopologyAwareASPP()
        if shape.dual_branch:
            self.skeleton_stages = _decoder((128, 64, 32, 32))
            self.skeleton_head = nn.Conv2d(32, 1, 1)
            self.gates = nn.ModuleList(nn.Conv2d(_SHALLOW, skip, 1) for skip in _SKIPS)
            self.fusions = nn.ModuleList([nn.Conv2d(128, 256, 1), nn.Conv2d(64, 128, 1)])
            self.fusion_weight = nn.Parameter(torch.tensor(_GUIDANCE))

    def _logits(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        """Of extent, boundary and skeleton."""
        deep, *skips = self.encoder(images)[::-1]
        dual = self.shape.dual_branch
        if self.shape.ta_aspp or dual:
            shallow = self.shallow[0](skips[3]) + resized(self.shallow[1](skips[2]), 2)
        boundary = skeleton = self.aspp(deep, shallow) if self.shape.ta_aspp else deep
        for stage, skip in enumerate(skips):
            if dual:
                skeleton = self.skeleton_stages[stage](torch.cat([resized(skeleton, 2), skip], 1))
                skip = skip * self.gates[stage](resized(shallow, 2.0 ** (stage - 3))).sigmoid()
            boundary = self.boundary_stages[stage](torch.cat([resized(boundary, 2), skip], 1))
            if dual and stage < len(self.fusions):
                boundary = boundary + self.fusion_weight * self.fusions[stage](skeleton)
        return (
            resized(self.extent_head(boundary), 2),
            resized(self.boundary_head(boundary), 2),
            resized(self.skeleton_head(skeleton), 2) if dual else None,
        )

    def _fused(self, boundary: Tensor, skeleton: Tensor | None) -> Tensor:
        if skeleton is None:
            return boundary.sigmoid()
        support = F.max_pool2d(skeleton, 3, 1, 1) if self.training else skeleton
        return (boundary.sigmoid() * (1 + _GUIDANCE * support.sigmoid())).clamp(max=1)

    def forward(self, images: Tensor) -> Tensor:
        extent, boundary, skeleton = self._logits(images)
        return torch.cat([extent.sigmoid(), self._fused(boundary, skeleton)], 1)

    def loss(self, images: Tensor, targets: Targets, progress: float) -> Tensor:
        extent, boundary, skeleton = self._logits(images)
        fused, target = self._fused(boundary, skeleton), targets["boundary"]
        cropland = 0.5 * losses.cross_entropy(extent, targets["extent"])
        if skeleton is None or not self.shape.dual_loss:
            return cropland + losses.cross_entropy_and_dice(losses.logit(fused), target)
        return cropland + bibranch_loss(boundary, skeleton, fused, target, min(progress / _RAMP, 1))


def bibranch_loss(
    boundary: Tensor, skeleton: Tensor, fused: Tensor, target: Tensor, ramp: float
) -> Tensor:
    """Equation 16, from the branches' logits and the fused probability."""
    thinness = losses.known_mean(boundary.sigmoid(), target)
    boundary_loss = losses.cross_entropy_and_dice(boundary, target) + 0.5 * thinness
    skeleton_loss = losses.focal(skeleton, target) + losses.centreline_dice(
        skeleton.sigmoid(), target
    )
    return (
        0.5 * boundary_loss
        + ramp * (0.2 * skeleton_loss + 0.1 * losses.dice(fused, target))
        + 0.3 * losses.cross_entropy(losses.logit(fused), target, positive=2)
        + 0.2 * losses.known_mean(F.relu(fused - target), target)
    )

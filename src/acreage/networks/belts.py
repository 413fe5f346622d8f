"""The shelterbelt study's networks share one output and one loss."""

from collections.abc import Callable

from torch import Tensor, nn

from acreage.config.network import NetworkShape
from acreage.learning.card import BELT
from acreage.networks.attention_unet import AttentionUNet
from acreage.networks.base import Network, Targets
from acreage.networks.losses import cross_entropy, dice
from acreage.networks.resunet import ResUNet
from acreage.networks.swin_unet import SwinUNet
from acreage.networks.transunet import TransUNet
from acreage.networks.u2net import U2Net
from acreage.networks.unet import unet_body

_BODIES: dict[str, Callable[[int, int], nn.Module]] = {
    "attention_unet": AttentionUNet,
    "resunet": ResUNet,
    "u2net": U2Net,
    "swin_unet": SwinUNet,
    "transunet": TransUNet,
}


class BeltNetwork(Network):
    layers = (BELT,)

    def __init__(self, architecture: str, channels: int, shape: NetworkShape) -> None:
        super().__init__()
        # It gives logits: the result first, then any side outputs.
        self.body = (
            unet_body(channels, 1, shape)
            if architecture == "unet"
            else _BODIES[architecture](channels, shape.width)
        )
        # A transformer sees its whole input, and once traced is fixed to one size of it.
        self.pools_globally = architecture in ("swin_unet", "transunet")
        self.exportable = not self.pools_globally

    def forward(self, images: Tensor) -> Tensor:
        probabilities: Tensor = self.body(images)[:, :1].sigmoid()
        return probabilities

    def loss(self, images: Tensor, targets: Targets, progress: float) -> Tensor:
        logits, belt = self.body(images), targets["extent"]
        each = [cross_entropy(x, belt) + dice(x.sigmoid(), belt, 1e-5) for x in logits.split(1, 1)]
        total: Tensor = sum(each[1:], each[0])
        return total

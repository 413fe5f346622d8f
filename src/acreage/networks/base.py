"""What training and prediction need of a network."""

from typing import ClassVar, TypeAlias

from torch import Tensor, nn

# By layer name, each [batch, 1, row, column]; negative where the truth is not known.
Targets: TypeAlias = dict[str, Tensor]


class Network(nn.Module):
    """`forward` gives probabilities, [batch, layer, row, column]."""

    layers: ClassVar[tuple[str, ...]]

    def loss(self, images: Tensor, targets: Targets) -> Tensor:
        raise NotImplementedError


def conv_bn_relu(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def double_conv(inputs: int, middle: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(conv_bn_relu(inputs, middle), conv_bn_relu(middle, outputs))

"""Losses over the pixels whose target is known, that is, not negative."""

from torch import Tensor
from torch.nn import functional as F


def known_mean(values: Tensor, target: Tensor) -> Tensor:
    known = target >= 0
    return (values * known).sum() / known.sum().clamp(min=1)


def cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    each = F.binary_cross_entropy_with_logits(logits, target.clamp(min=0), reduction="none")
    return known_mean(each, target)


def dice(probability: Tensor, target: Tensor) -> Tensor:
    probability, target = probability * (target >= 0), target.clamp(min=0)
    return 1 - (2 * (probability * target).sum() + 1) / (probability.sum() + target.sum() + 1)

"""Judging a network on the part of the training labels that it does not learn from."""

from collections.abc import Callable

import numpy as np

from acreage.arrays import Array
from acreage.config.network import Prediction
from acreage.learning.blocks import UNKNOWN, Block
from acreage.learning.card import ModelCard
from acreage.learning.prediction import Predictor


class Validation:
    def __init__(self, blocks: list[Block], card: ModelCard) -> None:
        self.blocks, self._card = blocks, card
        self._windows = Prediction(window_px=min(card.window_px, blocks[0].image.shape[1]))

    def predict(self, run: Callable[[Array], Array]) -> list[Array]:
        """Extent and boundary of each block."""
        predictor = Predictor(run, self._card, self._windows)
        return [predictor.array(block.image)[:2] for block in self.blocks]

    def dice(self, run: Callable[[Array], Array]) -> float:
        """The mean Dice coefficient of extent and boundary, at a threshold of one half."""
        common, total = np.zeros((2, 2))
        for probabilities, block in zip(self.predict(run), self.blocks, strict=True):
            targets = block.targets[:2]
            predicted, actual = (probabilities > 0.5) & (targets != UNKNOWN), targets > 0
            common += (predicted & actual).sum(axis=(1, 2))
            total += predicted.sum(axis=(1, 2)) + actual.sum(axis=(1, 2))
        return float(np.mean(2 * common / np.maximum(total, 1)))

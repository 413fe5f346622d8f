"""Gram-Schmidt pansharpening, with the low-resolution pan band fitted by regression.

Swapping that band for the real one and undoing the transform comes to adding their difference to
each band, times the band's own regression on it (Aiazzi, Baronti and Selva 2007).
"""

from typing import Self

import numpy as np

from acreage.arrays import Array
from acreage.record import Record


class Fusion(Record):
    weights: list[float]
    intercept: float
    gains: list[float]

    @classmethod
    def fit(cls, colour: Array, pan: Array) -> Self:
        """From [band, pixel] and [pixel], both at the bands' resolution."""
        design = np.vstack([colour, np.ones(len(pan))]).T
        *weights, intercept = np.linalg.lstsq(design, pan.astype(float))[0].tolist()
        covariance = np.cov(np.vstack([colour, np.dot(weights, colour)]))[-1]
        gains = covariance[:-1] / covariance[-1] if covariance[-1] > 1e-9 else np.zeros(len(colour))
        return cls(weights=weights, intercept=intercept, gains=gains.tolist())

    def without_detail(self, colour: Array) -> Array:
        """What is left to enlarge. Adding `gains` times the pan band gives the sharp image."""
        mixing = (np.eye(len(colour)) - np.outer(self.gains, self.weights)).astype(np.float32)
        rest: Array = mixing @ colour.reshape(len(colour), -1)
        rest -= (np.array(self.gains) * self.intercept).astype(np.float32)[:, None]
        return rest.reshape(colour.shape)

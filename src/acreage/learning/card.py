"""A model is a folder. Its card says what it expects and how it was made."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import ValidationError

from acreage.arrays import Array
from acreage.errors import InputError, reading
from acreage.record import Record

CARD = "card.json"
WEIGHTS = "weights.safetensors"
ONNX = "model.onnx"
INT8 = "int8.xml"


class Scaling(Record):
    mean: list[float]
    deviation: list[float]

    def apply(self, image: Array) -> Array:
        """Standardise [channel, row, column]; a missing value becomes the mean."""
        mean, deviation = np.array([self.mean, self.deviation], np.float32)[..., None, None]
        scaled: Array = np.nan_to_num((image - mean) / deviation, copy=False)
        return scaled


class ModelCard(Record):
    format_version: Literal[1] = 1
    architecture: str
    width: int
    layers: list[str]
    bands: list[str]
    periods: int  # the input is the bands of each period in turn
    pixel_size_m: float
    scaling: Scaling
    training_data: dict[str, str | int]
    curve: list[dict[str, int | float]]
    validation_dice: dict[str, float]  # by precision
    precision: Literal["float32", "int8"]

    @classmethod
    def of(cls, model: Path) -> Self:
        remedy = "Give a model folder saved by this version of Acreage or an earlier one."
        with reading(model / CARD, remedy, ValidationError):
            return cls.load(model / CARD)

    def require_pixel_size(self, pixel_size_m: float, model: Path) -> None:
        if pixel_size_m != self.pixel_size_m:
            found = f"was trained on {self.pixel_size_m:g} m pixels, not {pixel_size_m:g} m"
            raise InputError(model, found, f"Set grid.pixel_size_m to {self.pixel_size_m:g}.")

"""A forest with all it needs to be used elsewhere, and its file."""

from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from acreage.arrays import Array
from acreage.config.crops import Texture
from acreage.crops.forest import Forest
from acreage.errors import InputError, reading
from acreage.io.atomic import atomic
from acreage.record import Record

UNSELECTED = "forest_all_features.safetensors"


class ForestCard(Record):
    format_version: Literal[1] = 1
    classes: list[str]
    features: list[str]
    texture: Texture
    typical: list[float]  # each feature's training median, which stands in for a missing value
    shape: dict[str, int]
    importances: dict[str, float]
    selection_curve: list[dict[str, int | float]]
    grid_search: list[dict[str, int | float]]
    notes: list[str]


def enough_values(values: Array) -> Array:
    """Which pixels of [feature, pixel] have at least half of their features."""
    enough: Array = 2 * np.isnan(values).sum(axis=0, dtype=np.uint16) <= len(values)
    return enough


def impute(values: Array, typical: Array) -> None:
    np.copyto(values, typical.astype(np.float32)[:, None], where=np.isnan(values))


class Classifier(NamedTuple):
    card: ForestCard
    forest: Forest

    def classify(self, values: Array) -> tuple[Array, Array]:
        """Class codes and confidence in per cent, both 0 where too many features are missing.
        Overwrites the missing values."""
        usable = enough_values(values)
        codes, percent = np.zeros((2, len(usable)), np.uint8)
        values = values if usable.all() else values[:, usable]
        impute(values, np.array(self.card.typical))
        classes, confidence = self.forest.predict(values)
        codes[usable], percent[usable] = classes + 1, np.rint(100 * confidence).clip(1)
        return codes, percent

    def save(self, path: Path) -> None:
        with atomic(path) as draft:
            save_file(self.forest._asdict(), draft, {"card": self.card.model_dump_json()})

    @classmethod
    def load(cls, path: Path) -> Self:
        remedy = "Give a forest saved by this version of Acreage or an earlier one."
        with (
            reading(path, remedy, SafetensorError, ValidationError, KeyError, TypeError),
            safe_open(path, "numpy") as file,
        ):
            card = ForestCard.model_validate_json(file.metadata()["card"])
            forest = Forest(*map(file.get_tensor, Forest._fields))
        if not forest.is_sound(len(card.features)):
            raise InputError(path, "holds a damaged forest", remedy)
        return cls(card, forest)

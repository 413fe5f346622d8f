"""Putting a saved model to use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from acreage.arrays import Array
from acreage.config.network import NetworkInput
from acreage.config.season import Period
from acreage.errors import InputError
from acreage.grid import Grid
from acreage.learning.card import INT8, ONNX, ModelCard
from acreage.learning.engine import Engine
from acreage.learning.image import Image, open_image


def runner(model: Path, card: ModelCard) -> Callable[[Array], Array]:
    if card.runs_as == "pytorch":
        from acreage.learning.weights import load_network, predict_eagerly

        return partial(predict_eagerly, load_network(model, card))
    file = model / (INT8 if card.runs_as == "int8" else ONNX) if model.is_dir() else model
    return Engine(file, card.channels, len(card.layers))


def image_for(
    model: Path,
    card: ModelCard,
    source: Path,
    dates: Period | None,
    periods: list[Period],
    grid: Grid,
) -> Image:
    """The imagery as the model expects it, or an error."""
    wanted = NetworkInput(bands=card.bands, dates=dates, max_periods=card.periods)
    image = open_image(source, wanted, periods, grid)
    if image.periods < card.periods:
        found = f"takes {card.periods} dates, but the imagery has a clear view on {image.periods}"
        raise InputError(model, found, "Add imagery, or train a network on this one.")
    if image.units != card.units:
        found = f"was trained on {card.units} values, but the imagery has {image.units} values"
        raise InputError(
            model,
            found,
            "Give imagery of that kind (of a mosaic, `eight_bit`), or train a network on this one.",
        )
    return image

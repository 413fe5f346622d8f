"""The comparison as one offline page."""

from pathlib import Path
from typing import Any

import numpy as np

from acreage.arrays import Array
from acreage.comparison.blocks import TEST, Dealt
from acreage.learning.blocks import BOUNDARY, EXTENT
from acreage.products.pages import embedded, new_figure, stretched, training_curves, write_html

_PICTURES = 4


def write_page(
    path: Path, results: dict[str, Any], dealt: Dealt, predictions: dict[str, Array]
) -> None:
    curves = training_curves({name: model["curve"] for name, model in results["models"].items()})
    pictures = _pictures(dealt, predictions, results["of"] == "fields")
    write_html(path, "comparison.html", results | {"curves": curves, "pictures": pictures})


def _pictures(dealt: Dealt, predictions: dict[str, Array], fields: bool) -> str:
    """Test blocks from the fullest to the middling, chosen by their labels and not their scores."""
    images, targets = dealt.images[dealt.fold == TEST], dealt.targets[dealt.fold == TEST]
    labels = (targets[:, EXTENT] > 0) & ~(fields & (targets[:, BOUNDARY] > 0))
    order = np.argsort(-labels.sum(axis=(1, 2)))
    shown = order[:: max(len(order) // 2 // _PICTURES, 1)][:_PICTURES]
    columns = 2 + len(predictions)
    figure, axes = new_figure(2.2 * columns, 2.2 * len(shown), len(shown), columns)
    for row, block in zip(axes.reshape(len(shown), -1), shown, strict=True):
        masks = {"Labels": labels[block]} | {name: own[block] for name, own in predictions.items()}
        for panel, (title, values) in zip(
            row, {"Image": stretched(images[block, :3]), **masks}.items(), strict=True
        ):
            panel.imshow(values, cmap="Greens", vmin=0, vmax=1.2)
            panel.set(xticks=[], yticks=[], title=title if block == shown[0] else "")
    return embedded(figure, "jpeg")

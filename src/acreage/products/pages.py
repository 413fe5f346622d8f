"""What the offline pages share: templates, in which users' text stays text, and figures."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib.figure import Figure

from acreage import PROJECT, __version__
from acreage.arrays import Array
from acreage.io.atomic import atomic


def write_html(path: Path, template: str, values: dict[str, Any]) -> None:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PROJECT / "resources/templates"),
        autoescape=True,
        trim_blocks=True,
    )
    pages.filters["figure"] = _figure
    with atomic(path) as draft:
        draft.write_text(pages.get_template(template).render(values, version=__version__), "utf-8")


def _figure(value: float | None, spec: str = ".3f") -> str:
    return "–" if value is None or isinstance(value, jinja2.Undefined) else format(value, spec)


def new_figure(width: float, height: float, rows: int = 1, columns: int = 1) -> tuple[Figure, Any]:
    figure = Figure((width, height), layout="constrained")
    axes = figure.subplots(rows, columns)
    for panel in figure.axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def embedded(figure: Figure, kind: str = "png") -> str:
    figure.savefig(file := io.BytesIO(), format=kind, dpi=110)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"


def stretched(bands: Array) -> Array:
    """[band, row, column] as a picture."""
    values = np.moveaxis(bands.astype(np.float32), 0, -1)
    low, high = np.nanquantile(values, (0.02, 0.98), axis=(0, 1))
    picture: Array = np.nan_to_num((values - low) / np.maximum(high - low, 1e-6)).clip(0, 1)
    return picture if picture.shape[-1] == 3 else picture[..., 0]


def training_curves(curves: dict[str, list[dict[str, float]]]) -> str:
    figure, axes = new_figure(8.4, 2.8, 1, 2)
    for panel, key, label in zip(
        axes, ("loss", "validation_dice"), ("Training loss", "Validation Dice"), strict=True
    ):
        for name, curve in curves.items():
            panel.plot([p["step"] for p in curve], [p[key] for p in curve], marker=".", label=name)
        panel.set(xlabel="Step", ylabel=label)
    axes[1].legend(frameon=False)
    return embedded(figure)

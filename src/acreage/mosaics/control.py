"""Removing an image's bias by the user's control points."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyproj
import shapely

from acreage.arrays import Array
from acreage.errors import InputError
from acreage.io import tables
from acreage.mosaics.views import Viewer

_KEY = "the columns of mosaics.alignment.control_points"


class Fit(NamedTuple):
    metres: Array  # east and north, by which to move the image
    points: int
    left_out_error_m: float | None  # the root mean square at each point, fitted without it


def fit_control_points(path: Path, viewer: Viewer, crs: str, spot: shapely.Point) -> Fit | None:
    """None if no point is in this image."""
    table = tables.read_table(path)
    names = tables.column(table, "image", path, _KEY).map(lambda name: _bare(tables.label(name)))
    rows = table[names == _bare(viewer.view.path)]
    if rows.empty:
        return None
    row, col, lon, lat = numbers = np.array(
        [
            tables.numbers(tables.column(rows, n, path, _KEY), path)
            for n in ("row", "column", "lon", "lat")
        ]
    )
    if np.isnan(numbers).any() or abs(lat).max() > 90:
        raise InputError(path, "has a point without a row, column, lon or lat", "Give degrees.")
    height = tables.numbers(rows.reindex(columns=["height_m"])["height_m"], path).to_numpy(float)
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    moves = np.linalg.solve(viewer.pixels_a_metre(spot), viewer.locate(x, y, height) - [row, col])
    count, mean = len(rows), moves.mean(axis=1)
    spread = np.sqrt(((moves.T - mean) ** 2).sum(axis=1).mean())
    return Fit(mean, count, float(spread * count / (count - 1)) if count > 1 else None)


def _bare(name: str) -> str:
    return Path(name).name.casefold().removesuffix(".tiff").removesuffix(".tif")

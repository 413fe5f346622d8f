"""A tile's pieces on disk: a raster of their numbers, and their table beside it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from acreage.arrays import Array
from acreage.fields.pieces import Pieces, concatenate, cut_pieces
from acreage.grid import Tiling, Window
from acreage.io.atomic import atomic
from acreage.io.tiles import write_tile


def write_pieces(
    path: Path,
    separate: Callable[[Window], Array],
    cropland: Callable[[Window], Array] | None,
    min_area_px: int,
    tiling: Tiling,
    tile: str,
) -> None:
    extent, tables, count = tiling.window(tile), [], 0
    with write_tile(path, tiling.grid, extent, ["piece"], "uint32") as raster:
        for part, numbers, table in cut_pieces(separate, cropland, tiling.region, extent):
            raster.write(np.where(numbers > 0, numbers + count, 0).astype(np.uint32)[None], part)
            tables.append(table)
            count += len(table.area_px)
        with atomic(path.with_suffix(".npz")) as draft:
            np.savez(draft, min_area_px=min_area_px, **concatenate(tables)._asdict())


def read_pieces(path: Path) -> tuple[Pieces, int]:
    """The table, and the least area of a field."""
    with np.load(path.with_suffix(".npz")) as arrays:
        return Pieces(*(arrays[name] for name in Pieces._fields)), int(arrays["min_area_px"])

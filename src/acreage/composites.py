"""A run's composites in xarray. Needs the `xarray` extra."""

from functools import partial
from pathlib import Path
from typing import Any

import dask.array
import numpy as np
import pandas as pd
import rioxarray  # noqa: F401 (adds .rio)
import xarray

from acreage.arrays import Array
from acreage.errors import InputError
from acreage.grid import Window
from acreage.imagery.bands import dated, encoding, undated
from acreage.imagery.cube import Cube
from acreage.plan.plan import Plan

_CHUNK_PX = 1024


def open_composites(results: str | Path) -> xarray.DataArray:
    """[time, band, y, x] of reflectance and dB, read when used. Time is each period's first day,
    and NaN is no data."""
    work = Path(results).absolute() / "work"
    sensors = Plan.load(work / "plan.json").sensors if (work / "plan.json").exists() else []
    indexes = [work / sensor / "tif.index" for sensor in sensors]
    if not (indexes and all(index.exists() for index in indexes)):
        raise InputError(results, "has no composites", "Give the results of a run with scenes.")
    cube = Cube(indexes)
    grid, bands = cube.tiling.grid, list(dict.fromkeys(undated(name)[0] for name in cube.layers))
    shape = (len(cube.periods), len(bands), grid.height, grid.width)
    values = dask.array.map_blocks(
        partial(_read, indexes, cube.periods, bands),
        chunks=dask.array.core.normalize_chunks((1, 1, _CHUNK_PX, _CHUNK_PX), shape),
        meta=np.empty((0, 0, 0, 0), np.float32),
    )
    coordinates = {
        "time": pd.to_datetime(cube.periods),
        "band": bands,
        "y": grid.top - (np.arange(grid.height) + 0.5) * grid.pixel_size_m,
        "x": grid.left + (np.arange(grid.width) + 0.5) * grid.pixel_size_m,
    }
    array = xarray.DataArray(values, coordinates, list(coordinates)).rename("composites")
    placed: xarray.DataArray = array.rio.write_crs(grid.crs).rio.write_transform(
        grid.transform(grid.window)
    )
    return placed


def _read(indexes: list[Path], periods: list[str], bands: list[str], block_info: Any) -> Array:
    (period, _), (band, _), (row, bottom), (col, right) = block_info[None]["array-location"]
    layer = dated(bands[band], periods[period])
    # Opened anew, since threads cannot share GDAL's files.
    codes = Cube(indexes).read([layer], Window.between(row, col, bottom, right))[layer]
    return encoding(bands[band]).decode(codes)[None, None]

"""Sample tables that already hold the bands, a column for each band and date."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from acreage.arrays import Array
from acreage.config.season import Period
from acreage.errors import InputError, some
from acreage.imagery.bands import DECIBELS, OPTICAL, RADAR, REFLECTANCE, band_in, dated, undated
from acreage.imagery.gaps import fill_gaps
from acreage.imagery.names import steps_of, times_in
from acreage.imagery.units import is_fraction, radar_units
from acreage.io import tables

_NO_DATA_VALUES = (0, -9999, -32768, 32767, 65535)
_DATE_COLUMNS = ("date", "time", "t", "datetime", "timestamp", "system:time_start")


def band_columns(table: pd.DataFrame) -> dict[str, list[str]]:
    columns = defaultdict(list)
    for column in map(str, table.columns):
        if (band := band_in(column)) and band in (*OPTICAL, *RADAR):
            columns[band].append(column)
    return columns


def dated_columns(table: pd.DataFrame, path: Path) -> dict[str, list[str]]:
    """Columns named as B04_20220315, by their layer. Overlapping scenes give a layer several."""
    layers = defaultdict(list)
    for band, columns in band_columns(table).items():
        for column in columns:
            if times := times_in(column):
                layers[dated(band, f"{times[0]:%Y%m%d}")].append(column)
            elif re.search(r"_20\d{6}$", column):
                raise InputError(path, f"has no such date as in {column}", "Write it as YYYYMMDD.")
    return layers


def numbered_columns(
    table: pd.DataFrame, path: Path, periods: list[Period]
) -> dict[str, list[str]]:
    """Columns that Earth Engine has numbered, as B4, B4_1, taken as the season's periods."""
    bands, layers = band_columns(table), {}
    when = tables.find_column(table, *_DATE_COLUMNS)
    if (
        bands
        and when
        and table[when].nunique() > 1
        and table["geometry"].to_wkb().duplicated().any()
    ):
        remedy = "Give each sample one row, with columns named as B04_20220315."
        raise InputError(path, f"has a row for each sample and {when}", remedy)
    for band, columns in bands.items():
        steps = steps_of(columns)
        if steps is None or len(steps) != len(periods):
            found = f"has no dates in these columns: {some(columns)}"
            remedy = "Give a `season` with a period for each, or name them as B04_20220315."
            raise InputError(path, found, remedy)
        for step, column in zip(steps, columns, strict=True):
            layers[dated(band, periods[step].label)] = [column]
    return layers


def read_series(
    table: pd.DataFrame, columns: dict[str, list[str]], path: Path, max_gap_days: int
) -> pd.DataFrame:
    """A table's bands, coded and gap-filled as composites are. A date starts its period."""
    labels = sorted({undated(layer)[1] for layer in columns})
    starts = [datetime.strptime(label, "%Y%m%d").date() for label in labels]
    spans = [b - a for a, b in pairwise(starts)] or [timedelta(days=1)]
    periods = [
        Period(start=start, end=start + span - timedelta(days=1))
        for start, span in zip(starts, [*spans, spans[-1]], strict=False)
    ]
    codes: dict[str, Array] = {}
    for band in dict.fromkeys(undated(layer)[0] for layer in columns):
        layers = [dated(band, label) for label in labels]
        values = np.full((len(layers), len(table)), np.nan)
        for row, layer in zip(values, layers, strict=True):
            for column in columns.get(layer, []):
                numbers = tables.numbers(table[column], path).to_numpy(float)
                np.copyto(row, numbers, where=np.isnan(row) & ~np.isin(numbers, _NO_DATA_VALUES))
        if band in RADAR:
            decibels = radar_units(path, values) == "db"
            series = DECIBELS.encode(values if decibels else 10 * np.log10(values.clip(1e-9)))
        else:
            series = REFLECTANCE.encode(values * (1 if is_fraction(values) else REFLECTANCE.scale))
        fill_gaps(series, periods, max_gap_days)
        codes.update(zip(layers, series, strict=True))
    return pd.DataFrame(codes, index=table.index)

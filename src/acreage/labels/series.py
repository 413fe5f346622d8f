"""Sample tables that already hold the bands, in columns named BAND_YYYYMMDD."""

import re
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from acreage.arrays import Array
from acreage.config.season import Period
from acreage.errors import reading
from acreage.imagery.bands import DECIBELS, OPTICAL, RADAR, REFLECTANCE, band_in, dated, undated
from acreage.imagery.gaps import fill_gaps
from acreage.imagery.units import is_decibels, is_fraction
from acreage.io import tables

_NO_DATA_VALUES = (0, -9999, -32768, 32767, 65535)
_SERIES_COLUMN = re.compile(r"(\w+)_(20\d{6})")


def series_columns(columns: list[str]) -> dict[str, str]:
    """Columns named BAND_YYYYMMDD, by the layer that each holds."""
    matches = filter(None, (_SERIES_COLUMN.fullmatch(str(column)) for column in columns))
    return {
        dated(band, match[2]): match.string
        for match in matches
        if (band := band_in(match[1])) in (*OPTICAL, *RADAR) and band
    }


def read_series(table: pd.DataFrame, path: Path, max_gap_days: int) -> pd.DataFrame:
    """A table's bands, coded and gap-filled as composites are. A date starts its period."""
    columns = series_columns(list(table.columns))
    labels = sorted({undated(layer)[1] for layer in columns})
    with reading(path, "Name columns as B04_20220315.", ValueError):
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
            if layer in columns:
                row[:] = tables.numbers(table[columns[layer]], path)
        values[np.isin(values, _NO_DATA_VALUES)] = np.nan
        if band in RADAR:
            decibels = is_decibels(path, values)
            series = DECIBELS.encode(values if decibels else 10 * np.log10(values.clip(1e-9)))
        else:
            series = REFLECTANCE.encode(values * (1 if is_fraction(values) else REFLECTANCE.scale))
        fill_gaps(series, periods, max_gap_days)
        codes.update(zip(layers, series, strict=True))
    return pd.DataFrame(codes, index=table.index)

"""Filling gaps along time."""

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel
from acreage.config.season import Period


def fill_gaps(series: Array, periods: list[Period], max_gap_days: int) -> None:
    """Replace zeros in [period, ...], in place: on a line between the values on either side, or
    by the nearest value at the ends of the season. A longer gap is left whole."""
    starts = np.array([period.start.toordinal() for period in periods])
    stops = np.array([period.end.toordinal() + 1 for period in periods])
    if not series.all():
        _fill(np.reshape(series, (len(periods), -1), copy=False), starts, stops, max_gap_days)


@kernel
def _fill(series: Array, starts: Array, stops: Array, max_gap_days: int) -> None:
    periods, pixels = series.shape
    middles = (starts + stops) / 2
    last = np.full(pixels, -1, np.int16)
    for now in range(periods):
        for i in range(pixels):
            value, before = series[now, i], last[i]
            if value == 0:
                continue
            last[i] = now
            if before == now - 1:
                continue
            if before < 0:
                if starts[now] - starts[0] <= max_gap_days:
                    for gap in range(now):
                        series[gap, i] = value
            elif starts[now] - stops[before] <= max_gap_days:
                earlier = np.float64(series[before, i])
                slope = (value - earlier) / (middles[now] - middles[before])
                for gap in range(before + 1, now):
                    series[gap, i] = np.uint16(
                        earlier + slope * (middles[gap] - middles[before]) + 0.5
                    )
    for i in range(pixels):
        if last[i] >= 0 and stops[-1] - stops[last[i]] <= max_gap_days:
            for gap in range(last[i] + 1, periods):
                series[gap, i] = series[last[i], i]

"""One period's backscatter: averaged as power, level across orbits, speckle-filtered."""

from collections.abc import Callable, Sequence

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel
from acreage.grid import Window
from acreage.imagery.bands import CLEAR, DECIBELS
from acreage.imagery.composite import Reduced
from acreage.imagery.reader import SceneReader
from acreage.imagery.scenes import Pass

_LOOKS = 4.4  # of Sentinel-1 IW GRD at high resolution
BORDER_NOISE_VV = 10 ** (-30 / 10)
_AS_POWER: dict[str, Callable[[Array], Array]] = {
    "db": lambda values: np.exp(values * np.float32(np.log(10) / 10)),
    "amplitude": np.square,
    "linear": np.asarray,
}


def read_power(reader: SceneReader, copies: Pass, bands: Sequence[str], window: Window) -> Array:
    """One pass as [band, row, column]; 0 is no data."""
    mosaic = np.zeros((len(bands), *window.shape), np.float32)
    for scene in reader.over(copies, window):
        raw = reader.read(scene, bands, window)
        power = np.zeros_like(mosaic)
        for layer, name in zip(power, bands, strict=True):
            if band := scene.bands.get(name):
                values = raw[name].astype(np.float32) * band.scale + band.offset
                values = _AS_POWER[scene.units](values)
                np.copyto(layer, values, where=(raw[name] != 0) & (values > 0))
        if "VV" in scene.bands:
            power *= power[bands.index("VV")] >= BORDER_NOISE_VV
        np.copyto(mosaic, power, where=mosaic == 0)
    return mosaic


def reduce_radar(
    reader: SceneReader,
    passes: list[Pass],
    bands: Sequence[str],
    window: Window,
    *,
    speckle_window_px: int,
) -> Reduced:
    """Where every pass has data this is their plain mean. Where some are missing, the rest are
    divided by their levels instead of their number, and so stand in for the whole set."""
    radius = speckle_window_px // 2
    padded = window.padded(radius)
    total, levels = np.zeros((2, len(bands), *padded.shape), np.float32)
    count = np.zeros(total.shape, np.uint16)
    for copies in passes:
        power = read_power(reader, copies, bands, padded)
        known = power > 0
        if CLEAR in copies[0].bands:
            known = known * reader.counts(copies, CLEAR, padded)
        total += known * power
        count += known
        levels += known * np.array([[[copies[0].levels.get(band, 1)]] for band in bands], "f4")
    mean = total / np.maximum(levels, 1e-9)
    with np.errstate(divide="ignore"):
        codes = [
            DECIBELS.encode(10 * np.log10(lee_filter(power, _LOOKS * passes_here, radius)))
            for power, passes_here in zip(mean, count, strict=True)
        ]
    clear = count[window.within(padded)].max(axis=0)
    return Reduced(codes, clear, clear)


@kernel
def lee_filter(power: Array, looks: Array, radius: int) -> Array:
    """Lee's minimum mean square error filter. Drops the halo; zeros are left out, and give NaN."""
    height, width = power.shape[0] - 2 * radius, power.shape[1] - 2 * radius
    filtered = np.empty((height, width), np.float32)
    sums = np.empty((3, width), np.float64)
    counts, totals, squares = sums[0], sums[1], sums[2]
    for row in range(height):
        sums[:] = 0
        for down in range(2 * radius + 1):
            for across in range(2 * radius + 1):
                values = power[row + down, across : across + width]
                for col in range(width):
                    value = np.float64(values[col])
                    counts[col] += value > 0
                    totals[col] += value
                    squares[col] += value * value
        for col in range(width):
            centre = power[row + radius, col + radius]
            noise = 1 / looks[row + radius, col + radius]
            mean = totals[col] / counts[col]
            variance = squares[col] / counts[col] - mean * mean
            signal = (variance - mean * mean * noise) / (1 + noise)
            weight = signal / variance if signal > 0 else 0.0
            filtered[row, col] = mean + weight * (centre - mean) if centre > 0 else np.nan
    return filtered

"""One period's cloud-free reflectance."""

from collections.abc import Sequence

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel
from acreage.grid import Window
from acreage.imagery.bands import CLEAR, REFLECTANCE, SCL, SEEN
from acreage.imagery.composite import Reduced
from acreage.imagery.reader import SceneReader
from acreage.imagery.reducers import masked_mean, masked_median
from acreage.imagery.scenes import Pass


def reduce_optical(
    reader: SceneReader,
    passes: list[Pass],
    bands: Sequence[str],
    window: Window,
    *,
    statistic: str,
    masked_classes: list[int],
) -> Reduced:
    usable = ~np.isin(np.arange(256), masked_classes)
    stack = np.zeros((len(bands), max(len(passes), 1), *window.shape), np.uint16)
    clear, seen = np.zeros((2, *window.shape), np.uint16)
    for number, copies in enumerate(passes):
        # Each pixel comes from the first copy that has it, with that copy's verdict on cloud.
        taken = np.zeros(window.shape, bool)
        for scene in reader.over(copies, window):
            raw = None
            if SCL in scene.bands:
                classes = reader.read(scene, [SCL], window)[SCL].astype(np.uint8)
                offered = (classes != 0) & ~taken
                wanted = offered & usable.take(classes)
            else:
                raw = reader.read(scene, bands, window)
                offered = wanted = np.any(list(raw.values()), axis=0) & ~taken
            taken |= offered
            if not wanted.any():
                continue
            raw = raw or reader.read(scene, bands, window)
            for layer, name in zip(stack[:, number], bands, strict=True):
                if band := scene.bands.get(name):
                    gain, shift = band.scale / REFLECTANCE.scale, band.offset / REFLECTANCE.scale
                    _place(raw[name].ravel(), gain, shift, wanted.ravel(), layer.ravel())
        if CLEAR in copies[0].bands:
            seen += reader.counts(copies, SEEN, window)
            clear += reader.counts(copies, CLEAR, window)
        else:
            seen += taken
            clear += stack[:, number].max(axis=0) != 0
    reduce = masked_median if statistic == "median" else masked_mean
    return Reduced([reduce(dates) for dates in stack], clear, seen)


@kernel
def _place(raw: Array, gain: float, shift: float, wanted: Array, codes: Array) -> None:
    """Reflectance below zero, which the offset allows, is kept as the lowest code."""
    factor, addend = np.float32(gain), np.float32(shift + 0.5)
    for i in range(len(raw)):
        value = min(max(np.float32(raw[i]) * factor + addend, np.float32(1)), np.float32(65535))
        before = codes[i]
        codes[i] = np.uint16(np.int32(value)) if wanted[i] & (raw[i] != 0) else before

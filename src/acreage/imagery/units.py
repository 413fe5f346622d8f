"""What the numbers in a scene mean, where its metadata is silent or may be wrong."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from acreage.arrays import Array
from acreage.config.catalogues import USABLE_RADAR
from acreage.config.imagery import RadarUnits
from acreage.errors import InputError
from acreage.imagery.bands import SCL

QUANTIFICATION = 10_000
_OFFSET_DN = -1000
_FIRST_OFFSET_BASELINE = 4.0
_OFFSET_SINCE = datetime(2022, 1, 25)
_VEGETATION = 4
_VISIBLE = {"B02", "B03", "B04"}


def baseline_offset_dn(baseline: float) -> int:
    """By baseline, never by date: reprocessed old scenes carry the offset too."""
    return _OFFSET_DN if baseline >= _FIRST_OFFSET_BASELINE else 0


def settle_offset_dn(declared: int | None, sample: dict[str, Array]) -> int:
    """The offset to add, given the one declared and some pixels of each band (0 is no data)."""
    # Reflectance does not go below -0.04 over any area: if it would, the offset is already in.
    return 0 if declared is None or _has_dark(sample, -declared - 400) else declared


def looks_offset(sample: dict[str, Array]) -> bool | None:
    """Green plants reflect under 0.09 of red light, so only an offset or haze keeps them all
    brighter. None if there are neither plants nor anything dark to tell by."""
    if _has_dark(sample, 900):
        return False
    return True if sample.keys() & _VISIBLE and _green_share(sample) > 0.05 else None


def refuse_unstated_offset(looks: Sequence[tuple[datetime, object, bool | None]]) -> None:
    """Among scenes that state no offset, a few bright ones are haze. More need the user's word.
    Scenes from before and after ESA brought the offset in cannot vouch for each other."""
    for later in (False, True):
        era = [
            (path, bright)
            for time, path, bright in looks
            if bright is not None and (time >= _OFFSET_SINCE) == later
        ]
        doubtful = [path for path, bright in era if bright]
        if 4 * len(doubtful) > len(era):
            raise InputError(
                doubtful[0],
                "declares no offset, but its plants are as bright as if it still carried "
                f"Sentinel-2's offset of 1000, as in {len(doubtful)} of {len(era)} such scenes",
                "Set offset_dn for their source: -1000 if they do, 0 if they are only hazy.",
            )


def _has_dark(sample: dict[str, Array], limit: int) -> bool:
    spectral = (values[values != 0] for band, values in sample.items() if band != SCL)
    return any(len(values) and (values < limit).mean() > 0.02 for values in spectral)


def _green_share(sample: dict[str, Array]) -> float:
    if SCL in sample:
        return float((sample[SCL] == _VEGETATION).mean())
    if "B04" in sample and "B08" in sample and sample["B04"].shape == sample["B08"].shape:
        return float((sample["B08"] > 2.0 * sample["B04"]).mean())
    return 0


def is_fraction(values: Array) -> bool:
    """Reflectance from 0 to 1, rather than times 10,000."""
    known = values[np.isfinite(values) & (values != 0)]
    return bool(len(known) and np.median(known) < 2)


def reflectance_scale(declared: float, values: Array) -> float:
    in_reflectance = declared != 1 or (values.dtype.kind == "f" and is_fraction(values))
    return declared if in_reflectance else 1 / QUANTIFICATION


def in_numbers(sample: dict[str, Array], scale: float) -> dict[str, Array]:
    """Stored values as Sentinel-2's digital numbers."""
    gain = scale * QUANTIFICATION
    return {band: values * (1 if band == SCL else gain) for band, values in sample.items()}


def radar_units(source: object, values: Array) -> RadarUnits:
    """Land backscatters less than it receives: below 0 in dB, and between 0 and 1 as power."""
    known = values[np.isfinite(values) & (values != 0)]
    typical = float(np.median(known)) if len(known) else -1
    if not -60 < typical < 3:
        found = f"has typical values of {typical:.4g}, which are neither dB nor linear power"
        raise InputError(source, found, USABLE_RADAR)
    return "db" if typical < 0 else "linear"

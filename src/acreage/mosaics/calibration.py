"""From a Gaofen product's numbers to reflectance."""

from pathlib import Path

import numpy as np

from acreage import PROJECT
from acreage.arrays import Array
from acreage.config.mosaics import Correction
from acreage.errors import InputError
from acreage.io import tables
from acreage.mosaics import sixs
from acreage.mosaics.gaofen import Metadata
from acreage.record import Record

_RESOURCES = PROJECT / "resources/gaofen"
_COLUMNS = ("blue", "green", "red", "nir")
_DARKEST_GROUND = 0.01
_LOWEST_SUN_ZENITH = 75


class Radiometry(Record):
    """By band: with y = scale × DN + offset, reflectance is y / (1 + albedo × y)."""

    scale: list[float]
    offset: list[float]
    albedo: list[float]

    def apply(self, numbers: Array) -> Array:
        terms = np.array([self.scale, self.offset, self.albedo], np.float32)
        scale, offset, albedo = terms[..., None, None]
        linear: Array = numbers * scale + offset
        return linear / (1 + albedo * linear) if albedo.any() else linear


def calibration(metadata: Metadata, own_table: Path | None) -> tuple[Array, Array]:
    """Gains and offsets: the user's, else the product's, else those shipped."""
    found = _tabled(own_table, metadata) if own_table else None
    if found is None and len(metadata.gains) == len(_COLUMNS) and min(metadata.gains) > 0:
        offsets = metadata.offsets if len(metadata.offsets) == len(_COLUMNS) else [0] * 4
        found = np.array(metadata.gains), np.array(offsets)
    if not (found := found or _tabled(_RESOURCES / "gains.csv", metadata)):
        sensor, year = metadata.sensor, metadata.time.year
        remedy = (
            "Take them from CRESDA's table for that year, and name a CSV file in "
            f"mosaics.correction.gains with the lines `sensor,year,{','.join(_COLUMNS)}` and "
            f"`{sensor},{year},…`."
        )
        raise InputError(sensor, f"has no gains for {year}, in the product or the table", remedy)
    return found


def _tabled(path: Path, metadata: Metadata) -> tuple[Array, Array] | None:
    table, key = tables.read_table(path), "mosaics.correction.gains"
    sensors, years = (
        tables.column(table, name, path, key).map(tables.match_key) for name in ("sensor", "year")
    )
    rows = table[(sensors == metadata.sensor.casefold()) & (years == str(metadata.time.year))]
    if rows.empty:
        return None
    gains = np.array(
        [tables.numbers(tables.column(rows, c, path, key), path).iloc[-1] for c in _COLUMNS]
    )
    if not (gains > 0).all():
        raise InputError(path, f"lacks a gain for {metadata.sensor}", "Give all four.")
    offsets = rows.reindex(columns=[f"{column}_offset" for column in _COLUMNS])
    return gains, np.nan_to_num([tables.numbers(offsets[c], path).iloc[-1] for c in offsets])


def radiometry(
    metadata: Metadata, chosen: Correction, height_m: float, darkest: Array
) -> Radiometry:
    """`darkest` is each band's DN on the scene's darkest ground."""
    if metadata.sun_zenith > _LOWEST_SUN_ZENITH:
        found = (
            f"was taken with the sun {metadata.sun_zenith:.0f}° from the zenith; the limit is 75°"
        )
        raise InputError(f"{metadata.sensor} of {metadata.time}", found, "Use another scene.")
    gains, offsets = calibration(metadata, chosen.gains)
    irradiance = tables.read_table(_RESOURCES / "irradiance.csv").set_index("sensor")
    sunlight = irradiance.loc[metadata.sensor].to_numpy(float) / metadata.sun_distance_au**2
    per_radiance = np.pi / (sunlight * np.cos(np.radians(metadata.sun_zenith)))
    scale, offset = gains * per_radiance, offsets * per_radiance
    path, transmittance, albedo = np.zeros(4), np.ones(4), np.zeros(4)
    if chosen.method == "6s":
        at = sixs.Conditions(
            chosen.atmosphere or sixs.usual_atmosphere(metadata.latitude, metadata.time.month),
            chosen.aerosol,
            chosen.visibility_km,
            max(height_m, 0) / 1000,
            metadata.sun_zenith,
            metadata.view_zenith,
            metadata.sun_azimuth - metadata.view_azimuth,
        )
        path, transmittance, albedo = sixs.coefficients(metadata.satellite, at)
    elif chosen.method == "dark_object":
        # Haze falls with wavelength; a scene without water has nothing dark in the infrared.
        path = np.minimum.accumulate(darkest * scale + offset - _DARKEST_GROUND).clip(0)
    return Radiometry(
        scale=(scale / transmittance).tolist(),
        offset=((offset - path) / transmittance).tolist(),
        albedo=albedo.tolist(),
    )

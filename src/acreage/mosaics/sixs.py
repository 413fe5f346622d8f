"""Atmospheric correction from a table of 6S runs.

Scattering is tabled by wavelength, and absorption by band. A band scatters as the one wavelength
that has its Rayleigh optical depth.
"""

from typing import NamedTuple, get_args

import numpy as np
from scipy.interpolate import make_interp_spline

from acreage import PROJECT
from acreage.arrays import Array
from acreage.config.mosaics import Aerosol, Atmosphere

TABLE = PROJECT / "resources/gaofen/sixs.npz"
SATELLITES = ("GF2", "GF6")
ATMOSPHERES, AEROSOLS = get_args(Atmosphere), get_args(Aerosol)
# The nodes.
WAVELENGTHS_UM = (0.488, 0.633, 0.86)
VISIBILITIES_KM = (200, 16, 8)
HEIGHTS_KM = (0, 3)
SUN_ZENITHS = (0, 25, 45, 60, 70)
VIEW_ZENITHS = (0, 18, 36)
AZIMUTHS = (0, 60, 120, 180)
_SCALE_HEIGHT_KM = 8.4


class Conditions(NamedTuple):
    """Angles are in degrees. The azimuth is between the sun and the satellite."""

    atmosphere: Atmosphere
    aerosol: Aerosol
    visibility_km: float
    height_km: float
    sun_zenith: float
    view_zenith: float
    azimuth: float


def coefficients(satellite: str, at: Conditions) -> tuple[Array, Array, Array]:
    """Each band's path reflectance, transmittance and spherical albedo, such that the reflectance
    at the top is path + transmittance × ground / (1 - albedo × ground)."""
    table, number = np.load(TABLE), SATELLITES.index(satellite)
    pressures, pressure = -_pressure(HEIGHTS_KM), -_pressure(at.height_km)
    # [visibility, height, sun, view, azimuth, wavelength, quantity]
    values = table["scattering"][AEROSOLS.index(at.aerosol)]
    values = _along(1 / np.array(VISIBILITIES_KM), values, 1 / at.visibility_km)
    values = _along(pressures, values, pressure)
    # These vary far less with the angles than the path's reflectance and the transmittance do.
    sun, view = np.meshgrid(SUN_ZENITHS, VIEW_ZENITHS, indexing="ij")
    masses = _air_mass(sun, view)[..., None, None]
    path, transmittance, albedo = np.moveaxis(values, -1, 0)
    values = np.stack([path / masses, -np.log(transmittance) / masses, albedo], -1)
    values = _along(VIEW_ZENITHS, _along(SUN_ZENITHS, values, at.sun_zenith), at.view_zenith)
    values = _along(-np.cos(np.radians(AZIMUTHS)), values, -np.cos(np.radians(at.azimuth)))
    logs = _along(np.log(WAVELENGTHS_UM), np.log(values), np.log(table["wavelengths"][number]))
    (path, depth, albedo), mass = np.exp(logs).T, _air_mass(at.sun_zenith, at.view_zenith)

    # [height, sun, band]
    gases = np.log(table["gases"][number, ATMOSPHERES.index(at.atmosphere)])
    gases = np.exp(_along(_air_mass(SUN_ZENITHS[::2], 0), _along(pressures, gases, pressure), mass))
    return gases * path * mass, gases * np.exp(-depth * mass), albedo


def usual_atmosphere(latitude: float, month: int) -> Atmosphere:
    summer = (4 <= month <= 9) == (latitude >= 0)
    if abs(latitude) < (25 if summer else 15):
        return "tropical"
    if abs(latitude) < 55:
        return "midlatitude_summer" if summer or abs(latitude) < 30 else "midlatitude_winter"
    return "subarctic_summer" if summer else "subarctic_winter"


def _along(nodes: object, values: Array, at: object) -> Array:
    """Interpolate the first axis."""
    found: Array = make_interp_spline(nodes, values, k=min(len(values) - 1, 3))(at)
    return found


def _air_mass(sun_zenith: object, view_zenith: object) -> Array:
    mass: Array = 1 / np.cos(np.radians(np.array(sun_zenith))) + 1 / np.cos(
        np.radians(np.array(view_zenith))
    )
    return mass


def _pressure(height_km: object) -> Array:
    share: Array = np.exp(-np.array(height_km) / _SCALE_HEIGHT_KM)
    return share

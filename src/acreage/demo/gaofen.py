"""A simulated Gaofen L1A delivery: sensor geometry, RPCs that are off, and digital numbers."""

import tarfile
import tempfile
import warnings
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

import astral.sun
import numpy as np
import pyproj
import rasterio
import rasterio.features
import shapely
from affine import Affine
from rasterio.rpc import RPC

from acreage.arrays import Array
from acreage.config.mosaics import Correction
from acreage.demo.deliveries import Planned
from acreage.demo.sensors import shrunk
from acreage.grid import Grid
from acreage.mosaics.calibration import radiometry
from acreage.mosaics.deliveries import PAN_PIXEL_M
from acreage.mosaics.gaofen import read_metadata

HEIGHT_M = 60  # of the ground, above the ellipsoid
_TRACK_DEGREES, _VIEW_ZENITH, _VIEW_AZIMUTH = -12, 9, 282
_PAN_ERROR_M = (1.5, -2.0)  # on top of the error that the bands share
_PAN_WEIGHTS = (0.15, 0.25, 0.25, 0.35)
_GAINS = {"GF2": "0.1374,0.1784,0.1723,0.1894", "GF6": "0.0821,0.0671,0.0518,0.0310"}
_NAMES = {"GF2_PMS1": ("MSS1", "PAN1"), "GF2_PMS2": ("MSS2", "PAN2"), "GF6_PMS": ("MUX", "PAN")}


class Sight(NamedTuple):
    shapes: Array  # later ones hide earlier ones
    reflectance: Array  # [band, 1 + shape]; the first is the ground between them


def write_delivery(
    folder: Path,
    plan: Planned,
    grid: Grid,
    sight: Sight,
    error_m: tuple[float, float],
    to_numbers: Callable[[Array], Array] | None = None,
) -> Path:
    """Its RPCs put the ground `error_m` east and north of where it is. Without `to_numbers`, the
    air is exactly what the default correction assumes."""
    folder.mkdir(parents=True, exist_ok=True)
    size_m, random = PAN_PIXEL_M[plan.sensor[:3]], np.random.default_rng(plan.day.toordinal())
    side = int(np.ceil(max(grid.window.shape) * grid.pixel_size_m * 1.22 / size_m / 4)) + 24
    with tempfile.TemporaryDirectory() as name:
        colour, pan = (Path(name, f"{plan.stem}-{part}.tiff") for part in _NAMES[plan.sensor])
        for path in (colour, pan):
            path.with_suffix(".xml").write_text(metadata_xml(plan))
        to_numbers = to_numbers or _through_usual_air(colour.with_suffix(".xml"))
        numbers = to_numbers(sight.reflectance)
        pan_error = (error_m[0] + _PAN_ERROR_M[0], error_m[1] + _PAN_ERROR_M[1])
        for path, values, factor, error in (
            (colour, numbers, 4, error_m),
            (pan, np.dot(_PAN_WEIGHTS, numbers)[None], 1, pan_error),
        ):
            pixels, fineness = 4 * side // factor, min(round(factor * size_m), 4)
            to_image = image_placement(grid, pixels, factor * size_m)
            patch = rasterio.features.rasterize(
                zip(sight.shapes, range(1, len(sight.shapes) + 1), strict=True),
                (pixels * fineness,) * 2,
                transform=~(Affine.scale(fineness) @ to_image),
                dtype="uint16",
            )
            image = np.array([shrunk(band.astype(np.float32)[patch], fineness) for band in values])
            image += random.standard_normal(image.shape, np.float32) * 0.01 * image.mean()
            wrong = to_image @ Affine.translation(-error[0], -error[1])
            write_image(
                path, image.round().clip(1).astype(np.uint16), fitted_rpcs(grid, wrong, pixels)
            )
        with tarfile.open(folder / plan.archive, "w:gz", compresslevel=1) as archive:
            for file in sorted(Path(name).iterdir()):
                archive.add(file, file.name)
    return folder / plan.archive


def image_placement(grid: Grid, pixels: int, size_m: float) -> Affine:
    """From the map to an image's columns and rows, for ground at HEIGHT_M."""
    centre = grid.box(grid.window).centroid
    return (
        Affine.translation(pixels / 2, pixels / 2)
        @ Affine.scale(1 / size_m, -1 / size_m)
        @ Affine.rotation(-_TRACK_DEGREES)
        @ Affine.translation(-centre.x, -centre.y)
    )


def fitted_rpcs(grid: Grid, to_image: Affine, pixels: int) -> RPC:
    """Quadratic in longitude and latitude; higher ground leans away from the satellite."""
    cols, rows, up = (
        np.random.default_rng(0).uniform((0, 0, -500), (pixels, pixels, 500), (300, 3)).T
    )
    lean = np.tan(np.radians(_VIEW_ZENITH)) * up
    x, y = ~to_image @ (cols, rows)
    x, y = (
        x + lean * np.sin(np.radians(_VIEW_AZIMUTH)),
        y + lean * np.cos(np.radians(_VIEW_AZIMUTH)),
    )
    degrees = np.array(pyproj.Transformer.from_crs(grid.crs, 4326, always_xy=True).transform(x, y))
    middle, reach = degrees.mean(axis=1), np.ptp(degrees, axis=1) / 2
    (lon, lat), h = (degrees - middle[:, None]) / reach[:, None], up / 500
    terms = np.transpose([h**0, lon, lat, h, lon * lat, lon * h, lat * h, lon**2, lat**2])
    # RPCs count from the first pixel's centre.
    line, sample = (
        [*np.linalg.lstsq(terms, (v - 0.5) / pixels)[0], *[0.0] * 11] for v in (rows, cols)
    )
    one = [1.0, *[0.0] * 19]
    return RPC(
        HEIGHT_M,
        500,
        middle[1],
        reach[1],
        one,
        line,
        0,
        pixels,
        middle[0],
        reach[0],
        one,
        sample,
        0,
        pixels,
    )


def write_image(path: Path, numbers: Array, rpcs: RPC) -> None:
    count, height, width = numbers.shape
    shape = {"count": count, "height": height, "width": width, "dtype": "uint16"}
    with (
        warnings.catch_warnings(action="ignore"),  # it has no georeference
        rasterio.Env(GDAL_PAM_ENABLED=False),
        rasterio.open(path, "w", rpcs=rpcs, profile="BASELINE", rpb=True, **shape) as raster,
    ):
        raster.write(numbers)
    path.with_suffix(".RPB").rename(path.with_suffix(".rpb"))


def metadata_xml(plan: Planned) -> str:
    moment = datetime.combine(plan.day, time(11), UTC) - timedelta(hours=plan.lon / 15)
    sun = astral.sun.zenith_and_azimuth(astral.Observer(plan.lat, plan.lon), moment, False)
    satellite, sensor = plan.sensor.split("_")
    facts = {
        "SatelliteID": satellite,
        "SensorID": sensor,
        "ProduceType": "SIMULATED",
        "CenterTime": f"{moment + timedelta(hours=8):%Y-%m-%d %H:%M:%S}",
        "SolarZenith": sun[0],
        "SolarAzimuth": sun[1],
        "SatelliteZenith": 90 - _VIEW_ZENITH,
        "SatelliteAzimuth": _VIEW_AZIMUTH,
        "AbsCeof": _GAINS[satellite],
    }
    for corner in ("TopLeft", "BottomRight"):
        facts |= {f"{corner}Longitude": plan.lon, f"{corner}Latitude": plan.lat}
    lines = "".join(f"  <{tag}>{value}</{tag}>\n" for tag, value in facts.items())
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<ProductMetaData>\n{lines}</ProductMetaData>\n'


def _through_usual_air(metadata: Path) -> Callable[[Array], Array]:
    found = radiometry(read_metadata(metadata), Correction(), HEIGHT_M, np.zeros(4))
    scale, offset, albedo = np.array([found.scale, found.offset, found.albedo])[..., None]
    return lambda ground: (ground / (1 - albedo * ground) - offset) / scale


def with_cloud(sight: Sight, spot: shapely.Point, radius_m: float) -> Sight:
    """And its shadow, to the north-west, as in a northern morning."""
    shadow = shapely.Point(spot.x - 1.6 * radius_m, spot.y + 1.9 * radius_m).buffer(radius_m)
    shaded = 0.3 * sight.reflectance.mean(axis=1)
    return Sight(
        np.append(sight.shapes, [shadow, spot.buffer(radius_m)]),
        np.column_stack([sight.reflectance, shaded, np.full(4, 0.55)]),
    )

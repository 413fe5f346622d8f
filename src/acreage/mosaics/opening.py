"""A delivery as a scene with its radiometry, before anything is matched or masked."""

from pathlib import Path
from typing import NamedTuple

import geopandas as gpd
import numpy as np
import shapely

from acreage.config.fields import Images
from acreage.errors import InputError
from acreage.imagery.images import describe_image, pixel_size_m
from acreage.io.rasters import open_raster
from acreage.mosaics.archives import unpack
from acreage.mosaics.calibration import Radiometry, radiometry
from acreage.mosaics.deliveries import PAN_PIXEL_M
from acreage.mosaics.gaofen import product_files, read_metadata
from acreage.mosaics.prepared import BANDS, Prepared
from acreage.mosaics.terrain import Heights, scene_heights
from acreage.mosaics.views import View, Viewer
from acreage.plan.settings import PrepareScene


class Opened(NamedTuple):
    scene: Prepared
    shadow_per_metre: tuple[float, float] | None


def open_delivery(job: PrepareScene, folder: Path) -> Opened | None:
    """None if it lies outside the region. An archive is unpacked into `folder`."""
    return _ready(job) if job.delivery.ready else _gaofen(job, folder)


def _ready(job: PrepareScene) -> Opened | None:
    delivery, grid = job.delivery, job.region.grid
    path, bands = delivery.files[0], delivery.ready and delivery.ready.bands
    with open_raster(path) as raster:
        size_m = pixel_size_m(raster, grid)
    file, units = describe_image(path, Images(path=[path], bands=bands), grid)
    if not {*BANDS[:3]} <= {*file.bands}:
        raise InputError(path, f"has the bands {file.bands}", "A mosaic needs red, green and blue.")
    places = [file.bands.index(band) for band in BANDS if band in file.bands]
    scene = Prepared(
        name=delivery.name,
        taken=delivery.day,
        units=units,
        bounds=file.bounds,
        colour=View(
            path=str(path.absolute()), indexes=[p + 1 for p in places], pixel_size_m=size_m
        ),
        radiometry=Radiometry(
            scale=[file.scale[p] for p in places],
            offset=[file.offset[p] for p in places],
            albedo=[0] * len(places),
        ),
    )
    return Opened(scene, None) if job.region.meets(file.bounds) else None


def _gaofen(job: PrepareScene, folder: Path) -> Opened | None:
    delivery, crs = job.delivery, job.region.grid.crs
    packed = delivery.is_archive
    source = delivery.files[0] if packed else delivery.files[0].with_name(delivery.name)
    files = product_files(source, unpack(source, folder) if packed else delivery.files)
    metadata = read_metadata(files.metadata)
    size_m = PAN_PIXEL_M[metadata.satellite]

    def view(path: Path, bands: int, size_m: float, heights: Heights) -> View:
        name = path.name if packed else str(path.absolute())
        return View(path=name, indexes=[*range(1, bands + 1)], pixel_size_m=size_m, heights=heights)

    with Viewer(view(files.pan, 1, size_m, Heights()), crs, folder) as pan:
        pan.check(1)
    with Viewer(view(files.colour, 4, 4 * size_m, Heights()), crs, folder) as colour:
        colour.check(4)
        mean_m = colour.raster.rpcs.height_off
        colour.view = view(files.colour, 4, 4 * size_m, Heights(mean_m=mean_m))
        outline = colour.footprint()
        if not (shown := outline & job.region.outline).area:
            return None
        numbers = colour.raster.read(out_shape=(4, *np.minimum(colour.raster.shape, 700)))
    spots = gpd.GeoSeries([shown], crs=crs).sample_points(64, rng=0).to_crs(4326)
    lon, lat = shapely.get_coordinates(spots).T
    heights = scene_heights(job.terrain, lon, lat, mean_m)
    darkest = np.quantile(numbers[:, numbers.any(axis=0)], 0.001, axis=1)
    notes = []
    stated = metadata.stated_sun_zenith
    if min(abs(metadata.sun_zenith - angle) for angle in (stated, 90 - stated)) > 1:
        notes.append(
            f"{delivery.name} states a solar zenith of {stated:.1f}°, but its time and place give "
            f"{metadata.sun_zenith:.1f}°, which is used."
        )
    scene = Prepared(
        name=delivery.name,
        taken=metadata.time.date(),
        units="reflectance",
        bounds=outline.bounds,
        colour=view(files.colour, 4, 4 * size_m, heights),
        pan=view(files.pan, 1, size_m, heights),
        radiometry=radiometry(metadata, job.correction, heights.mean_m, darkest),
        findings={"sun_zenith": round(metadata.sun_zenith, 2), "view_zenith": metadata.view_zenith},
        notes=notes,
    )
    return Opened(scene, metadata.shadow_per_metre)

"""Composites pulled onto our grid, a file for each period and cell, so that a fetch resumes."""

import logging
from collections.abc import Iterator
from datetime import datetime, time
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from acreage.arrays import Array
from acreage.errors import InputError
from acreage.grid import Grid, Window
from acreage.imagery.bands import CLEAR, REFLECTANCE, SEEN
from acreage.imagery.earth_engine.images import optical_composite, radar_composite
from acreage.imagery.earth_engine.session import earth_engine
from acreage.imagery.remote import RESUME, RemoteScene, side_by_side, wanted_bands
from acreage.imagery.scenes import Band, Scene, passes_in
from acreage.io.tiles import write_tile
from acreage.plan.fingerprint import digest
from acreage.plan.settings import FetchScenes

_FILE_PX = 2048
# Twelve bands make 9 MB with their masks. A request may have 48, but memory runs out sooner.
_REQUEST_PX = 512


class Part(NamedTuple):
    scene: Scene
    passes: list[list[RemoteScene]]
    extent: Window
    path: Path


def fetch_composites(
    job: FetchScenes, listed: list[RemoteScene], folder: Path, connections: int
) -> list[Scene]:
    parts = list(_parts(job, listed, folder))
    if missing := [part for part in parts if not part.path.exists()]:
        logging.getLogger(__name__).info("Fetching %d parts of composites.", len(missing))
        with earth_engine(job.sources[0].earth_engine) as ee:
            side_by_side(partial(_fetch, ee, job), missing, connections)
    return [part.scene for part in parts]


def _parts(job: FetchScenes, listed: list[RemoteScene], folder: Path) -> Iterator[Part]:
    region, bands = job.region, wanted_bands(job.sources[0])
    counts, scale = ([CLEAR, SEEN], REFLECTANCE.scale) if job.optical else ([CLEAR], 1)
    settings = digest([region.model_dump_json(), bands, job.statistic, job.masked_classes])
    for period in job.periods:
        for orbit, alike in groupby(passes_in(period, listed), key=lambda copies: copies[0].orbit):
            passes = list(alike)
            key = digest([settings, *(scene.name for copies in passes for scene in copies)])
            for extent in region.windows(_FILE_PX):
                path = folder / f"{period.label}-{key}" / f"{extent.row}_{extent.col}.tif"
                scene = Scene(
                    name=f"{path.parent.name}/{path.stem}",
                    time=datetime.combine(period.start, time()),
                    orbit=orbit,
                    bounds=region.grid.bounds(extent),
                    bands={
                        band: Band(path=str(path), index=i, scale=scale if band in bands else 1)
                        for i, band in enumerate([*bands, *counts], 1)
                    },
                    merged=len(passes),
                )
                yield Part(scene, passes, extent, path)


def _fetch(ee: Any, job: FetchScenes, part: Part) -> None:
    bands, names = wanted_bands(job.sources[0]), list(part.scene.bands)
    if job.statistic:
        image = optical_composite(ee, part.passes, bands, job.statistic, job.masked_classes)
    else:
        image = radar_composite(ee, part.passes, bands)
    grid, dtype = job.region.grid, "uint16" if job.optical else "float32"
    with write_tile(part.path, grid, part.extent, names, dtype) as out:
        for window in job.region.windows(_REQUEST_PX, part.extent):
            pixels = _pixels(ee, image, grid, window)
            out.write(np.array([pixels[name] for name in names], dtype), window)


def _pixels(ee: Any, image: Any, grid: Grid, window: Window) -> Array:
    terms = ("scaleX", "shearX", "translateX", "shearY", "scaleY", "translateY")
    placement = {
        "dimensions": {"width": window.width, "height": window.height},
        "affineTransform": dict(zip(terms, tuple(grid.transform(window)), strict=False)),
        "crsCode" if grid.crs.startswith("EPSG:") else "crsWkt": grid.crs,
    }
    request = {"expression": image, "fileFormat": "NUMPY_NDARRAY", "grid": placement}
    pixels: Array = ee.data.computePixels(request)
    if pixels.shape != window.shape:
        raise InputError("Earth Engine", f"sent {pixels.shape} pixels for {window.shape}", RESUME)
    return pixels

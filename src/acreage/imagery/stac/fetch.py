"""From a saved search to scenes on disk. Each file appears whole, so a fetch resumes by file."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import geopandas as gpd
import shapely

from acreage.config.catalogues import CDSE
from acreage.errors import InputError, some
from acreage.grid import Bounds, Region
from acreage.imagery.bands import SCL
from acreage.imagery.remote import RemoteScene, side_by_side, wanted_bands
from acreage.imagery.scenes import Scene, passes_in
from acreage.imagery.stac.access import RemoteRaster
from acreage.imagery.stac.copying import copy_part, has_clear
from acreage.imagery.stac.fetched import Fetched, as_scenes
from acreage.plan.fingerprint import digest
from acreage.plan.settings import FetchScenes

_FOOTPRINT_ERROR_M = 1000
_HALO_PX = 10  # for resampling and the speckle filter
_CDSE_CONNECTIONS = 4  # its limit for an ordinary account


class Share(NamedTuple):
    """What is needed of one scene."""

    scene: RemoteScene
    area: shapely.Geometry


def fetch_catalogues(
    job: FetchScenes, listed: list[RemoteScene], folder: Path, connections: int
) -> list[Scene]:
    passes = [copies for period in job.periods for copies in passes_in(period, listed)]
    shares = [share for copies in passes for share in _shares(copies, job.region)]
    if any(source.preset == CDSE for source in job.sources):
        connections = min(connections, _CDSE_CONNECTIONS)
    logging.getLogger(__name__).info("Fetching from %d scenes.", len(shares))
    fetched = side_by_side(partial(_fetch, job, folder), shares, connections)
    if not any(files.keys() - {SCL} for _, files in fetched):
        found = f"has {len(shares)} scenes over the region, none with a clear view in these bands"
        raise InputError(some(s.stac for s in job.sources), found, "Widen the season.")
    return as_scenes([copy for copy in fetched if copy.files], job)


def _shares(copies: list[RemoteScene], region: Region) -> Iterator[Share]:
    """Ground that a preferred copy of the pass surely has is not fetched again."""
    left = region.outline.buffer(_HALO_PX * region.grid.pixel_size_m, quad_segs=1)
    earlier: list[shapely.Geometry] = []
    for scene in copies:
        if not scene.footprint_wkt:
            yield Share(scene, left)
            continue
        degrees = gpd.GeoSeries.from_wkt([scene.footprint_wkt], crs=4326)
        footprint = degrees.to_crs(region.grid.crs).make_valid()[0]
        twin = any((footprint ^ other).area < 0.01 * footprint.area for other in earlier)
        if not twin and (area := left & footprint.buffer(_FOOTPRINT_ERROR_M, quad_segs=1)).area:
            yield Share(scene, area)
            left -= footprint.buffer(-_FOOTPRINT_ERROR_M)
            earlier.append(footprint)


def _fetch(job: FetchScenes, downloads: Path, share: Share) -> Fetched:
    scene, crs = share.scene, job.region.grid.crs
    source, area = job.sources[scene.source], gpd.GeoSeries([share.area], crs=crs)
    links = [asset.href for asset in scene.assets.values()]
    key = digest([scene.generated, *links, crs, share.area.wkb_hex, sorted(job.masked_classes)])
    folder = downloads / f"{re.sub(r'[^A-Za-z0-9_]', '_', scene.name)[:120]}-{key}"

    def copy(band: str, useful: Callable[[Bounds], bool]) -> Path:
        if not (path := folder / f"{band}.tif").exists():
            with RemoteRaster(scene, scene.assets[band], source.preset) as remote:
                copy_part(remote, area, useful, path)
        return path

    files, useful = {}, _anywhere
    if SCL in scene.assets:
        files[SCL] = copy(SCL, _anywhere)
        if not has_clear(files[SCL], job.masked_classes):
            return Fetched(scene, files)
        useful = partial(has_clear, files[SCL], job.masked_classes)
    bands = [band for band in wanted_bands(source) if band in scene.assets]
    return Fetched(scene, files | {band: copy(band, useful) for band in bands})


def _anywhere(bounds: Bounds) -> bool:
    return True

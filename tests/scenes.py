"""Small scenes, and their composites."""

from datetime import datetime
from functools import partial

import numpy as np
import rasterio

from acreage.cli import fetch_scenes, search_scenes
from acreage.config import Config
from acreage.config.imagery import Composites, Fetch, OpticalSource, RadarSource
from acreage.config.season import Season
from acreage.demo.formats import write_raster, write_safe
from acreage.imagery.bands import OPTICAL, RADAR
from acreage.imagery.composite import write_composite
from acreage.imagery.levels import with_levels
from acreage.imagery.local import find_scenes
from acreage.imagery.optical import reduce_optical
from acreage.imagery.radar import reduce_radar
from acreage.imagery.scenes import SceneList
from acreage.plan.imagery_steps import imagery_steps
from acreage.plan.settings import Composite

from builders import MARCH, grid, region, tiling

GRID = grid(64)
MASKED = Composites().masked_classes


def safe(folder, day, reflectance, baseline=4.0, classes=4, month=3, second=0):
    image = np.broadcast_to(reflectance, (10, 64, 64))
    time = datetime(2022, month, day, 3, 0, second)
    return write_safe(folder, time, baseline, image, np.broadcast_to(classes, (64, 64)), GRID)


def stored(folder, found, sensor, periods=(MARCH,), on=GRID, statistic="median", speckle_px=1):
    """The composite's layers, by name."""
    bands, reduce = RADAR, partial(reduce_radar, speckle_window_px=speckle_px)
    if sensor == "optical":
        bands, reduce = OPTICAL, partial(reduce_optical, statistic=statistic, masked_classes=MASKED)
    else:
        found = with_levels(found, periods, on)
    job = Composite(tiling=tiling(on), periods=periods, max_gap_days=40)
    write_composite(folder / ".out.tif", found, found.bands(bands), reduce, job, "r0c0")
    with rasterio.open(folder / ".out.tif") as raster:
        layers = zip(raster.descriptions, raster.read(), raster.scales, raster.offsets, strict=True)
        return {name: codes * scale + offset for name, codes, scale, offset in layers}


def optical(folder, periods=(MARCH,), statistic="median", on=GRID, path=None, **source):
    found = find_scenes([OpticalSource(path=path or folder, **source)], periods, region(on))
    return stored(folder, found, "optical", periods, on, statistic)


def radar(folder, periods=(MARCH,), speckle_window_px=1, on=GRID, path=None, **source):
    found = find_scenes([RadarSource(path=path or folder, **source)], periods, region(on))
    return stored(folder, found, "radar", periods, on, speckle_px=speckle_window_px)


def fetched(folder, source, periods=(MARCH,), on=GRID, statistic="median", connections=4):
    """Search, fetch and composite, through the steps that the workflow would run."""
    key = "sentinel2" if source.sensor == "optical" else "sentinel1"
    config = Config(
        results=folder,
        region=on.bounds(on.window),
        season=Season(start=periods[0].start, end=periods[-1].end),
        composites=Composites(statistic=statistic),
        fetch=Fetch(connections=connections),
        **{key: [source]},
    )
    for step, settings in imagery_steps(config, tiling(on), list(periods)):
        settings.save(folder / step.partition(".")[0])
    saved, listed = folder / "search.json", folder / "downloads.json"
    if not saved.exists():
        search_scenes.main(folder / "search_scenes", saved)
    fetch_scenes.main(folder / "fetch_scenes", saved, listed, connections)
    found = find_scenes([], periods, region(on), SceneList.load(listed))
    return stored(folder, found, source.sensor, periods, on, statistic)


def marked(plain=0.05, mark=0.3176):
    image = np.full((64, 64), plain)
    image[11, 50] = mark
    return image


def backscatter(folder, name, values):
    write_raster(
        folder / f"{name}.tif", np.broadcast_to(values, (2, 64, 64)).astype("f4"), GRID, RADAR
    )

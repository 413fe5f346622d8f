"""Fetched files as scenes, in units on which the catalogue and the pixels agree."""

from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from acreage.arrays import Array
from acreage.config.imagery import OpticalSource, RadarSource
from acreage.errors import InputError
from acreage.imagery.bands import SCL
from acreage.imagery.remote import RemoteScene
from acreage.imagery.scenes import Acquisition, Band, Scene
from acreage.imagery.units import (
    QUANTIFICATION,
    baseline_offset_dn,
    in_numbers,
    looks_offset,
    radar_units,
    reflectance_scale,
    refuse_unstated_offset,
    settle_offset_dn,
)
from acreage.io.rasters import footprint, open_raster, thinned_pixels
from acreage.plan.settings import FetchScenes

_SAMPLED_BANDS = 4  # the mask and the first three, which are the darkest


class Fetched(NamedTuple):
    scene: RemoteScene
    files: dict[str, Path]


def as_scenes(fetched: list[Fetched], job: FetchScenes) -> list[Scene]:
    scenes: list[Scene] = []
    looks: list[tuple[datetime, object, bool | None]] = []
    for scene, files in fetched:
        sample, source = {}, job.sources[scene.source]
        for band, path in list(files.items())[:_SAMPLED_BANDS]:
            with open_raster(path) as raster:
                sample[band], bounds = thinned_pixels(raster)[0], footprint(raster, job.region.grid)
        facts: dict[str, Any] = scene.model_dump(include={*Acquisition.model_fields})
        scale, offset = 1.0, 0.0
        if measured := next((band for band in sample if band != SCL), None):
            asset, values = scene.assets[measured], sample[measured]
            if isinstance(source, RadarSource):
                scale, offset = asset.scale or 1, asset.offset or 0
                stated = values[values != 0] * scale + offset
                facts["units"] = source.units or radar_units(scene.name, stated)
            elif isinstance(source, OpticalSource):
                scale = reflectance_scale(asset.scale or 1, values)
                numbers = in_numbers(sample, scale)
                if (offset_dn := source.offset_for(scene.name)) is None:
                    offset_dn = _offset_dn(scene, asset.offset, numbers)
                    if not offset_dn and not 0 < scene.baseline < 4:
                        looks.append((scene.time, scene.name, looks_offset(numbers)))
                offset = offset_dn / QUANTIFICATION
        units = {"scale": scale, "offset": offset}
        bands = {
            band: Band(path=str(path)).model_copy(update={} if band == SCL else units)
            for band, path in files.items()
        }
        scenes.append(Scene(**facts, bounds=bounds, bands=bands))
    refuse_unstated_offset(looks)
    return scenes


def _offset_dn(scene: RemoteScene, declared: float | None, numbers: dict[str, Array]) -> int:
    """Earth Search declares an offset even where it has applied it. When it says that it has,
    it is right; when it says that it has not, it may be wrong."""
    by_baseline = baseline_offset_dn(scene.baseline)
    by_asset = by_baseline if declared is None else round(declared * QUANTIFICATION)
    if scene.offset_applied or not settle_offset_dn(by_asset or by_baseline, numbers):
        return 0
    agreed = scene.offset_applied is None and (by_asset == by_baseline or not scene.baseline)
    if not (agreed or looks_offset(numbers)):
        raise InputError(
            scene.name,
            "may or may not still carry Sentinel-2's offset of 1000: its metadata is not "
            "reliable, and the region shows neither plants nor dark ground to tell by",
            f"Give its source `offset_dn: {{{scene.name}: -1000}}` if it does, or 0 if not.",
        )
    return by_asset or by_baseline

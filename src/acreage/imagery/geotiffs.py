"""Scenes kept as GeoTIFFs with the date in their names: one file a scene, or several."""

from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from acreage.arrays import Array
from acreage.config.imagery import OpticalSource, RadarSource, Source
from acreage.errors import InputError
from acreage.grid import Bounds, Region
from acreage.imagery.bands import SCL, band_in
from acreage.imagery.names import baseline_in, direction_in
from acreage.imagery.scenes import Band, Scene
from acreage.imagery.units import (
    QUANTIFICATION,
    baseline_offset_dn,
    is_decibels,
    is_fraction,
    looks_offset,
    refuse_unstated_offset,
    settle_offset_dn,
)
from acreage.io.rasters import footprint, open_raster, read_last_pixel, sample_pixels

# The 10 m and 20 m files of one scene may end a few pixels apart.
_SAME_FOOTPRINT_M = 100


class Layer(NamedTuple):
    band: Band
    pixel_size: float
    sample: Array


class DatedFile(NamedTuple):
    path: Path
    time: datetime
    bounds: Bounds
    baseline: float | None
    layers: dict[str, Layer]


def read_file(
    path: Path, time: datetime, source: Source, wanted: tuple[str, ...], region: Region
) -> DatedFile | None:
    """None if the file lies outside the region."""
    with open_raster(path) as raster:
        bounds = footprint(raster, region.grid)
        if not region.meets(bounds):
            return None
        read_last_pixel(raster)
        samples = sample_pixels(raster)
        layers = {
            name: Layer(
                Band(path=str(path), index=i + 1, scale=raster.scales[i], offset=raster.offsets[i]),
                raster.res[0],
                samples[i],
            )
            for i, name in enumerate(_band_names(raster, path, source.bands))
            if name is not None and name in wanted
        }
        tagged = raster.tags().get("PROCESSING_BASELINE")
    return DatedFile(path, time, bounds, float(tagged) if tagged else baseline_in(path), layers)


def _band_names(raster: Any, path: Path, given: list[str] | None) -> list[str | None]:
    if given and len(given) == raster.count:
        return [band_in(name) for name in given]
    described = [band_in(text or "") for text in raster.descriptions]
    if raster.count == 1:
        return [described[0] or band_in(path.stem)]
    if any(described) or raster.dtypes[0] == "uint8":  # 8 bits: a preview, not a measurement
        return described
    remedy = "List them in order under `bands` for its source, as [B02, B03, B04, B08]."
    raise InputError(path, f"has {raster.count} bands, none with a name we know", remedy)


def assemble(files: list[DatedFile], source: Source) -> list[Scene]:
    """Files of one time, baseline and footprint are one scene."""
    groups: dict[object, list[list[DatedFile]]] = {}
    for file in files:
        alike = groups.setdefault((file.time, file.baseline, direction_in(file.path)), [])
        for group in alike:
            if np.allclose(group[0].bounds, file.bounds, rtol=0, atol=_SAME_FOOTPRINT_M):
                group.append(file)
                break
        else:
            alike.append([file])
    merged = [_merged(group) for alike in groups.values() for group in alike]
    if isinstance(source, RadarSource):
        return [_radar_scene(file, source.units) for file in merged]
    offset_dn = source.offset_dn if isinstance(source, OpticalSource) else None
    scenes = [_optical_scene(file, offset_dn) for file in merged]
    unstated = [file for file in merged if offset_dn is None and _declared_offset_dn(file) is None]
    looks = [(file.time, file.path, looks_offset(_numbers(file))) for file in unstated]
    refuse_unstated_offset([(time, path, look) for time, path, look in looks if look is not None])
    return scenes


def _merged(files: list[DatedFile]) -> DatedFile:
    """Each band at its finest."""
    named = [item for file in files for item in file.layers.items()]
    return files[0]._replace(layers=dict(sorted(named, key=lambda item: -item[1].pixel_size)))


def _scene(file: DatedFile, units: dict[str, float], decibels: bool = False) -> Scene:
    return Scene(
        name=file.path.name,
        time=file.time,
        bounds=file.bounds,
        bands={
            name: layer.band if name == SCL else layer.band.model_copy(update=units)
            for name, layer in file.layers.items()
        },
        baseline=file.baseline or 0,
        direction=direction_in(file.path),
        decibels=decibels,
    )


def _measured(file: DatedFile) -> Layer:
    for name, layer in file.layers.items():
        if name != SCL:
            return layer
    raise InputError(file.path, "is a cloud mask without bands", "Add them, or remove it.")


def _radar_scene(file: DatedFile, units: str | None) -> Scene:
    band, _, sample = _measured(file)
    values = sample[sample != 0] * band.scale + band.offset
    return _scene(file, {}, units == "db" if units else is_decibels(file.path, values))


def _optical_scene(file: DatedFile, offset_dn: int | None) -> Scene:
    if offset_dn is None:
        offset_dn = settle_offset_dn(_declared_offset_dn(file), _numbers(file))
    return _scene(file, {"scale": _scale(file), "offset": offset_dn / QUANTIFICATION})


def _scale(file: DatedFile) -> float:
    band, _, sample = _measured(file)
    in_reflectance = band.scale != 1 or (sample.dtype.kind == "f" and is_fraction(sample))
    return band.scale if in_reflectance else 1 / QUANTIFICATION


def _declared_offset_dn(file: DatedFile) -> int | None:
    if offset := _measured(file).band.offset:
        return round(offset * (QUANTIFICATION if abs(offset) < 1 else 1))
    return None if file.baseline is None else baseline_offset_dn(file.baseline)


def _numbers(file: DatedFile) -> dict[str, Array]:
    """The sampled pixels, as Sentinel-2's digital numbers."""
    gain = _scale(file) * QUANTIFICATION
    return {
        name: layer.sample * (1 if name == SCL else gain) for name, layer in file.layers.items()
    }

"""Finding the season's scenes in the user's folders."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

from acreage.compute import threads
from acreage.config.catalogues import USABLE_OPTICAL, USABLE_RADAR
from acreage.config.imagery import OpticalSource, Source
from acreage.config.season import Period
from acreage.errors import InputError, some
from acreage.grid import Region
from acreage.imagery.bands import CIRRUS, CLEAR, SCL
from acreage.imagery.geotiffs import Contents, assemble, read_file
from acreage.imagery.names import time_in, times_in
from acreage.imagery.safe import METADATA, read_safe
from acreage.imagery.scenes import Scene, SceneList

_RASTERS = (".tif", ".tiff", ".nc")
# By sensor: how a product that cannot be used is named, what it is, and the ways round it.
_RAW = {
    "optical": ("MSIL1C", "Sentinel-2 L1C products, not surface reflectance", USABLE_OPTICAL),
    "radar": (r"S1._.._(GRD|SLC|RAW)", "raw Sentinel-1 products, such as GRD", USABLE_RADAR),
}


def find_scenes(
    sources: Sequence[Source],
    periods: list[Period],
    region: Region,
    fetched: SceneList | None = None,
) -> SceneList:
    scenes, notes = (list(fetched.scenes), list(fetched.notes)) if fetched else ([], [])
    scenes += [scene for source in sources for scene in _scenes(source, periods, region, notes)]
    notes += _remarks([scene for scene in scenes if scene.bands.keys() - {SCL}])
    return SceneList(scenes=sorted(scenes, key=lambda s: (s.time, s.name)), notes=notes)


def _remarks(scenes: list[Scene]) -> Iterator[str]:
    def names(chosen: list[Scene]) -> str:
        return some(dict.fromkeys(scene.name for scene in chosen))

    bands = {band for scene in scenes for band in scene.bands} - {SCL}
    unmasked = [scene for scene in scenes if not scene.bands.keys() & {SCL, CLEAR, "VV", "VH"}]
    if unmasked:
        yield f"These scenes have no SCL band and are taken as cloud-free: {names(unmasked)}."
    if uncorrected := [scene for scene in scenes if CIRRUS in scene.bands]:
        found = "has band B10, so it is L1C, not surface reflectance"
        if len(uncorrected) < len(scenes):
            raise InputError(
                uncorrected[0].name, f"{found} as the other scenes are", USABLE_OPTICAL
            )
        yield f"{names(uncorrected)} {found}. Models made from it suit no other imagery."
    if partial := [scene for scene in scenes if bands - set(scene.bands)]:
        yield f"These scenes lack some of the bands that others have: {names(partial)}."


def _scenes(source: Source, periods: list[Period], region: Region, notes: list[str]) -> list[Scene]:
    assert source.path
    pattern, kind, remedy = _RAW[source.sensor]
    paths = list(_products(source.path))
    rasters = [path for path in paths if path.suffix.lower() in _RASTERS]
    raw = [path for path in sorted({*paths} - {*rasters}) if re.search(pattern, path.name)]

    def in_season(time: datetime | None) -> bool:
        return not time or any(period.holds(time.date()) for period in periods)

    def read_product(path: Path) -> Scene | None:
        assert isinstance(source, OpticalSource)
        wanted = in_season(time_in(path))
        scene = read_safe(path, region, source.offset_for(path.name)) if wanted else None
        return scene if scene and in_season(scene.time) else None

    def read_raster(path: Path) -> Contents:
        try:
            return read_file(path, source, in_season, region)
        except InputError:
            named = times_in(path.name) or times_in(path.parent.name)
            if not named or (
                min(named).date() <= periods[-1].end and max(named).date() >= periods[0].start
            ):
                raise
            return Contents({named[0]}, False, [])  # a fault in another season's file is no matter

    products = [path for path in paths if source.sensor == "optical" and _is_l2a(path)]
    with ThreadPoolExecutor(threads()) as pool:
        scenes = list(filter(None, pool.map(read_product, products)))
        contents = dict(zip(rasters, pool.map(read_raster, rasters), strict=True))
    scenes += assemble([file for held in contents.values() for file in held.usable], source)
    if raw and not scenes:
        raise InputError(source.path, f"holds {kind}: {some(p.name for p in raw)}", remedy)
    if raw:
        notes.append(f"These are {kind}, and are not used: {some(p.name for p in raw)}. {remedy}")
    if undated := [
        path.name for path, held in contents.items() if not (held.times or time_in(path))
    ]:
        notes.append(f"These files give no date or no band, and are not used: {some(undated)}.")
    if not scenes:
        named = filter(None, map(time_in, products + rasters))
        dates = sorted({time for held in contents.values() for time in held.times} or {*named})
        over_region = any(held.over_region for held in contents.values())
        raise _nothing_found(source.path, dates, any(map(in_season, dates)), over_region, periods)
    return scenes


def _is_l2a(path: Path) -> bool:
    if path.is_dir():
        return (path / METADATA).exists() or (
            (path / "GRANULE").is_dir() and "MSIL1C" not in path.name
        )
    return path.suffix.lower() == ".zip" and "S2" in path.name.upper() and "MSIL1C" not in path.name


def _products(root: Path) -> Iterator[Path]:
    """SAFE folders, zips and rasters, at any depth."""
    if root.is_file():
        yield root
    for name, folders, files in os.walk(root, followlinks=True):
        folder = Path(name)
        folders[:] = sorted(child for child in folders if not child.startswith("."))
        if (
            METADATA in files
            or "manifest.safe" in files
            or (folder.suffix == ".SAFE" and "GRANULE" in folders)
        ):
            folders.clear()
            yield folder
            continue
        for file in (folder / file for file in sorted(files) if not file.startswith(".")):
            if file.suffix.lower() in (*_RASTERS, ".zip"):
                yield file


def _nothing_found(
    root: Path, dates: list[datetime], in_season: bool, in_region: bool, periods: list[Period]
) -> InputError:
    if not dates:
        remedy = (
            "Give L2A SAFE products, or rasters with a date in their names or their bands' names, "
            "as 20220315, or under `dates`."
        )
        return InputError(root, "holds no scenes", remedy)
    if not in_season:
        found = (
            f"has no scenes in the season, {periods[0].start} to {periods[-1].end}; "
            f"its scenes run from {dates[0].date()} to {dates[-1].date()}"
        )
        return InputError(root, found, "Correct the season, or add scenes.")
    if not in_region:
        return InputError(root, "has no scenes over the region", "Check the region's coordinates.")
    return InputError(root, "has no bands of this sensor", "List the bands under `bands`.")

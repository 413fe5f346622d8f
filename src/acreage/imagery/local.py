"""Finding the season's scenes in the user's folders."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

from acreage.compute import threads
from acreage.config.imagery import OpticalSource, Source
from acreage.config.season import Period
from acreage.errors import InputError, some
from acreage.grid import Region
from acreage.imagery import geotiffs
from acreage.imagery.bands import OPTICAL, RADAR, SCL
from acreage.imagery.names import time_in
from acreage.imagery.safe import METADATA, read_safe
from acreage.imagery.scenes import Scene, SceneList

_TIFF = (".tif", ".tiff")


def find_scenes(sources: Sequence[Source], periods: list[Period], region: Region) -> SceneList:
    notes: list[str] = []
    scenes = [scene for source in sources for scene in _scenes(source, periods, region, notes)]
    unmasked = [scene.name for scene in scenes if SCL not in scene.bands]
    if isinstance(sources[0], OpticalSource) and unmasked:
        notes.append(
            f"These scenes have no SCL band and are taken as cloud-free: {some(unmasked)}."
        )
    bands = {band for scene in scenes for band in scene.bands} - {SCL}
    if partial := [scene.name for scene in scenes if bands - set(scene.bands)]:
        notes.append(f"These scenes lack some of the bands that others have: {some(partial)}.")
    return SceneList(scenes=sorted(scenes, key=lambda s: (s.time, s.name)), notes=notes)


def _scenes(source: Source, periods: list[Period], region: Region, notes: list[str]) -> list[Scene]:
    optical = source if isinstance(source, OpticalSource) else None
    times = {path: time_in(path) for path in _products(source.path) if optical or _is_tiff(path)}

    def in_season(time: datetime) -> bool:
        return any(period.holds(time.date()) for period in periods)

    def read(path: Path) -> Scene | geotiffs.DatedFile | None:
        time = times[path]
        if time and not in_season(time):
            return None
        if optical and not _is_tiff(path):
            scene = read_safe(path, region, optical.offset_dn)
            return scene if scene and in_season(scene.time) else None
        wanted = (*OPTICAL, SCL) if optical else RADAR
        return geotiffs.read_file(path, time, source, wanted, region) if time else None

    with ThreadPoolExecutor(threads()) as pool:
        found = list(pool.map(read, times))
    files = [file for file in found if isinstance(file, geotiffs.DatedFile)]
    scenes = [scene for scene in found if isinstance(scene, Scene)]
    scenes += geotiffs.assemble([file for file in files if file.layers], source)
    if undated := [path.name for path, time in times.items() if not time and _is_tiff(path)]:
        notes.append(f"These files have no date in their names and are not used: {some(undated)}.")
    if not scenes:
        dates = sorted(time for time in times.values() if time)
        raise _nothing_found(source.path, dates, any(map(in_season, dates)), bool(files), periods)
    return scenes


def _is_tiff(path: Path) -> bool:
    return path.suffix.lower() in _TIFF


def _products(root: Path) -> Iterator[Path]:
    """SAFE folders, zipped Sentinel-2 products and GeoTIFFs, at any depth."""
    if root.is_file():
        yield root
    for name, folders, files in os.walk(root, followlinks=True):
        folder = Path(name)
        folders[:] = sorted(child for child in folders if not child.startswith("."))
        if METADATA in files or (folder.suffix == ".SAFE" and "GRANULE" in folders):
            folders.clear()
            yield folder
            continue
        for file in (folder / file for file in sorted(files) if not file.startswith(".")):
            if _is_tiff(file) or (file.suffix.lower() == ".zip" and "S2" in file.name.upper()):
                yield file


def _nothing_found(
    root: Path, dates: list[datetime], in_season: bool, in_region: bool, periods: list[Period]
) -> InputError:
    if not dates:
        remedy = "Give L2A SAFE products, or GeoTIFFs with a date in their names, as 20220315."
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

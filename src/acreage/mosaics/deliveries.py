"""The scenes of a config's folders, known by their names alone: an archive is slow to open."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from pathlib import Path

import pyproj
import shapely

from acreage.config.mosaics import Mosaics, ReadyImages
from acreage.config.season import Period
from acreage.errors import InputError
from acreage.grid import Region
from acreage.imagery.names import time_in
from acreage.io.folders import files_under
from acreage.io.rasters import rasters_in
from acreage.record import Record

# A product's file: its stem, whether it is the pan band's, and its kind.
MEMBER = re.compile(r"(GF\d\w*?_.+)-(?:MSS|MUX|(PAN))\d?\.(tiff?|xml|rpb)", re.IGNORECASE)
PAN_PIXEL_M = {"GF2": 0.8, "GF6": 2.0}
_ARCHIVE = re.compile(r"(.+?)\.(?:tar\.gz|tgz|tar)", re.IGNORECASE)
_CENTRE = re.compile(r"_([EW])(\d+\.\d)_([NS])(\d+\.\d)_")
_REACH_M = {"GF2": 35_000, "GF6": 100_000}  # from a named centre, which is rounded, to a corner


class Delivery(Record):
    name: str
    files: list[Path]  # an archive, a product's files, or a ready image
    ready: ReadyImages | None = None

    @property
    def is_archive(self) -> bool:
        return bool(_ARCHIVE.fullmatch(self.files[0].name))

    @property
    def day(self) -> date | None:
        named = time_in(self.files[0])
        return (self.ready and self.ready.taken) or (named.date() if named else None)


def gaofen_in(files: Iterable[Path]) -> list[Delivery]:
    """A product that is both packed and unpacked counts once."""
    archives: dict[str, list[Path]] = {}
    unpacked: dict[tuple[str, Path], list[Path]] = {}
    for file in sorted(files):
        if member := MEMBER.fullmatch(file.name):
            unpacked.setdefault((member[1], file.parent), []).append(file)
        elif (archive := _ARCHIVE.fullmatch(file.name)) and not file.name.startswith("."):
            archives[archive[1]] = [file]
    # Of several copies, the fullest. A few files taken out of an archive do not replace it.
    copies = sorted(unpacked.items(), key=lambda item: len(item[1]))
    found = archives | {n: own for (n, _), own in copies if len(own) >= 6 or n not in archives}
    return [Delivery(name=name, files=own) for name, own in sorted(found.items())]


def gaofen_under(path: Path) -> list[Delivery]:
    if not (found := gaofen_in(files_under(path))):
        remedy = "Give L1A products as .tar.gz, or unpacked with their own file names."
        raise InputError(path, "holds no Gaofen products", remedy)
    return found


def ready_images(sources: list[ReadyImages]) -> Iterator[Delivery]:
    for source in sources:
        for file in rasters_in([source.path]):
            own = source.model_copy(update={"path": file})
            yield Delivery(name=file.name, files=[file], ready=own)


def may_show(delivery: Delivery, region: Region) -> bool:
    centre, reach_m = _CENTRE.search(delivery.name), _REACH_M.get(delivery.name[:3].upper())
    if delivery.ready or not (centre and reach_m):
        return True
    lon, lat = (float(centre[n + 1]) * (1 if centre[n] in "EN" else -1) for n in (1, 3))
    spot = pyproj.Transformer.from_crs(4326, region.grid.crs, always_xy=True).transform(lon, lat)
    return bool(region.outline.dwithin(shapely.Point(spot), reach_m))


def may_fall_in(delivery: Delivery, window: Period | None, mosaics: Mosaics) -> bool:
    day = delivery.day
    if window is None or day is None:
        if window and delivery.ready:
            remedy = f"Give `taken`, so that it can go into one of: {', '.join(mosaics.windows)}."
            raise InputError(delivery.files[0], "has no date in its name", remedy)
        return True
    slack = timedelta(days=0 if delivery.ready else 1)  # a name may be in Beijing time
    return window.start - slack <= day <= window.end + slack

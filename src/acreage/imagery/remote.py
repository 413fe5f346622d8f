"""What searching and fetching share, whatever the service."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal, Self, TypeVar

import tenacity
from pydantic import Field, ValidationError

from acreage.config.imagery import Source
from acreage.errors import InputError, reading, some
from acreage.imagery.bands import OPTICAL, RADAR, SCL, band_in
from acreage.imagery.scenes import Acquisition
from acreage.record import Record

# A minute or two of waiting in all, which outlasts a limit on requests a minute.
ATTEMPTS = 9
BACK_OFF = tenacity.wait_exponential(0.5, max=30) + tenacity.wait_random(0, 0.5)
RESUME = "Run the same command again; what has been fetched is kept."

Task = TypeVar("Task")
Result = TypeVar("Result")


class Asset(Record):
    key: str
    href: str  # with no query, which may be a token
    signed: bool = False  # it had one, so its item must be asked for a fresh link
    scale: float | None = None
    offset: float | None = None
    # For a file that does not say where it lies: from fractions of its width and height to `crs`.
    crs: str | None = None
    placement: tuple[float, ...] | None = None


class RemoteScene(Acquisition):
    source: int  # which of the sensor's remote sources has it
    item: str | None = None  # its STAC item's address
    footprint_wkt: str | None = None  # in degrees
    assets: dict[str, Asset] = Field({})  # by band
    offset_applied: bool | None = None


class SearchResult(Record):
    format_version: Literal[1] = 1
    searched: str  # the day
    scenes: list[RemoteScene]
    notes: list[str]

    @classmethod
    def of(cls, path: Path) -> Self:
        with reading(path, "Delete it to search again.", ValidationError):
            return cls.load(path)


def wanted_bands(source: Source) -> list[str]:
    """Without the cloud mask, which is always fetched."""
    known = OPTICAL if source.sensor == "optical" else RADAR
    named = {band_in(name) for name in source.bands or known} - {SCL}
    if not named or named - {*known}:
        raise InputError("bands", f"has {some(source.bands or [])}", f"Use {some(known, 10)}.")
    return [band for band in known if band in named]


def with_retries(attempt: Callable[[], Result], passing: Callable[[BaseException], bool]) -> Result:
    """Try again while the error may be a `passing` one, and in the end raise it."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(passing),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=BACK_OFF,
        reraise=True,
    )
    return retrying(attempt)


def side_by_side(
    work: Callable[[Task], Result], tasks: Iterable[Task], connections: int
) -> list[Result]:
    """After a failure, tasks under way finish and no more begin."""
    with ThreadPoolExecutor(connections) as pool:
        return list(pool.map(work, tasks))


def without_tokens(error: BaseException) -> str:
    """Libraries quote links, whole or in part. A word that could be from a query is left out."""
    return re.sub(r"\S*[?=%&]\S*", "…", " ".join(str(error).split()))[:300]

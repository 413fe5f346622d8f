"""What a product's name says about it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

_TIME = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:T?(\d\d)[-:]?(\d\d)[-:]?(\d\d)\d{0,3})?(?!\d)"
)
_STEP = re.compile(r"^\d{1,3}_|_\d{1,3}$")
_BASELINE = re.compile(r"(?<![A-Z\d])N(0\d)\.?(\d\d)(?!\d)")
_DIRECTION = re.compile(r"(?<![a-z])(asc|des)(?:c|ending|cending)?(?![a-z])", re.IGNORECASE)


def times_in(name: str) -> list[datetime]:
    times = []
    for match in _TIME.finditer(name):
        year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
        with suppress(ValueError):
            times.append(datetime(year, month, day, hour, minute, second))
    return times


def time_in(path: Path) -> datetime | None:
    """The first date in the file's name, or else in its folder's."""
    return next(iter(times_in(path.name) or times_in(path.parent.name)), None)


def steps_of(names: Sequence[str]) -> list[int] | None:
    """The order in time of layers that Earth Engine has numbered, as B4, B4_1 or 0_B4, 1_B4.
    None if they differ in more than that, as B4_median and B4_max do."""
    if len({_STEP.sub("", name) for name in names}) > 1:
        return None
    numbers = [int(found[0].strip("_")) if (found := _STEP.search(n)) else 0 for n in names]
    order = sorted(range(len(names)), key=numbers.__getitem__)
    return [order.index(place) for place in range(len(names))]


def baseline_in(path: Path) -> float | None:
    match = _BASELINE.search(f"{path.name} {path.parent.name}")
    return float(".".join(match.groups())) if match else None


def direction_in(path: Path) -> str:
    match = _DIRECTION.search(f"{path.name} {path.parent.name}")
    return match[1].lower() if match else ""

"""What a product's name says about it."""

import re
from datetime import datetime
from pathlib import Path

_TIME = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:T?(\d\d)[-:]?(\d\d)[-:]?(\d\d)\d{0,3})?(?!\d)"
)
_BASELINE = re.compile(r"(?<![A-Z\d])N(0\d)\.?(\d\d)(?!\d)")
_DIRECTION = re.compile(r"(?<![a-z])(asc|des)(?:c|ending|cending)?(?![a-z])", re.IGNORECASE)


def time_in(path: Path) -> datetime | None:
    """The first date in the file's name, or else in its folder's."""
    for name in (path.name, path.parent.name):
        for match in _TIME.finditer(name):
            year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
            try:
                return datetime(year, month, day, hour, minute, second)
            except ValueError:
                continue
    return None


def baseline_in(path: Path) -> float | None:
    match = _BASELINE.search(f"{path.name} {path.parent.name}")
    return float(".".join(match.groups())) if match else None


def direction_in(path: Path) -> str:
    match = _DIRECTION.search(f"{path.name} {path.parent.name}")
    return match[1].lower() if match else ""

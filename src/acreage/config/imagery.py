"""Where scenes are, and how they become composites."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from acreage.config.base import Section, UserPath


def _odd(size: int) -> int:
    if size % 2 == 0:
        raise ValueError(f"found {size}; a window needs a centre, so give an odd number")
    return size


OddWindow = Annotated[int, Field(ge=1, le=15), AfterValidator(_odd)]


class Source(Section):
    path: UserPath
    bands: list[str] | None = None


class OpticalSource(Source):
    offset_dn: int | None = None


class RadarSource(Source):
    units: Literal["db", "linear"] | None = None


class Composites(Section):
    statistic: Literal["median", "mean"] = "median"
    # No data, defective, cloud shadow, two kinds of cloud, cirrus and snow.
    masked_classes: list[Annotated[int, Field(ge=0, le=11)]] = Field([0, 1, 3, 8, 9, 10, 11])
    speckle_window_px: OddWindow = 5
    max_gap_days: int = Field(125, ge=0)

"""The record that every source of imagery yields, and scenes grouped into satellite passes."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import groupby
from typing import TypeAlias

from pydantic import Field

from acreage.config.season import Period
from acreage.grid import Bounds
from acreage.record import Record

# Tiles and slices of one pass are minutes apart; the next satellite comes 50 minutes later.
_ONE_PASS = timedelta(minutes=20)


class Band(Record):
    """Stored values times `scale`, plus `offset`, are reflectance or backscatter."""

    path: str
    index: int = 1
    scale: float = 1
    offset: float = 0


class Scene(Record):
    name: str
    time: datetime  # UTC
    bounds: Bounds  # in the grid's CRS
    bands: dict[str, Band]
    baseline: float = 0
    generated: str = ""
    direction: str = ""  # of the orbit; tells apart two passes of a day that have no clock time
    decibels: bool = False
    levels: dict[str, float] = Field({})  # radar: its pass's brightness within its period


# Scenes of one overflight, the preferred copy first.
Pass: TypeAlias = list[Scene]


class SceneList(Record):
    scenes: list[Scene]
    notes: list[str]

    def bands(self, wanted: Iterable[str]) -> list[str]:
        return [band for band in wanted if any(band in scene.bands for scene in self.scenes)]

    def passes(self, period: Period) -> list[Pass]:
        scenes = [scene for scene in self.scenes if period.holds(scene.time.date())]
        scenes.sort(key=lambda scene: (scene.direction, scene.time))
        passes: list[Pass] = []
        for _, alike in groupby(scenes, key=lambda scene: scene.direction):
            first, *rest = alike
            passes.append([first])
            for scene in rest:
                if scene.time - passes[-1][-1].time > _ONE_PASS:
                    passes.append([])
                passes[-1].append(scene)
        return [sorted(copies, key=_preference, reverse=True) for copies in passes]


def _preference(scene: Scene) -> tuple[float, str, str]:
    return scene.baseline, scene.generated, scene.name

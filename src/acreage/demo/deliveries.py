"""The names of simulated Gaofen deliveries, which a plan needs before they exist."""

from datetime import date, timedelta
from typing import NamedTuple

import pyproj

from acreage.config.season import Period
from acreage.grid import Grid


class Planned(NamedTuple):
    sensor: str
    day: date
    lon: float
    lat: float

    @property
    def stem(self) -> str:
        place = f"{'WE'[self.lon >= 0]}{abs(self.lon):.1f}_{'SN'[self.lat >= 0]}{abs(self.lat):.1f}"
        return f"{self.sensor}_{place}_{self.day:%Y%m%d}_L1ASIMULATED"

    @property
    def archive(self) -> str:
        return f"{self.stem}.tar.gz"


def over(grid: Grid, sensor: str, day: date) -> Planned:
    centre = grid.box(grid.window).centroid
    to_degrees = pyproj.Transformer.from_crs(grid.crs, 4326, always_xy=True)
    return Planned(sensor, day, *to_degrees.transform(centre.x, centre.y))


def planned(grid: Grid, season: Period) -> list[Planned]:
    """Two, late in the season, when the trees are in leaf."""
    return [over(grid, "GF6_PMS", season.end - timedelta(days)) for days in (28, 24)]

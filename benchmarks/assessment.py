"""How the time to assess fields grows with their number, on simulated squares."""

import time

import numpy as np
import shapely

from acreage.accuracy.fields import Mapped, assess_fields
from acreage.grid import Grid

for side in (100, 317):
    x, y = 100 * np.indices((side, side)).reshape(2, -1) + np.array([[270_000], [3_830_000]])
    parcels = shapely.box(x, y, x + 100, y + 100)
    east, north = np.random.default_rng(0).normal([x, y], 12)
    fields = shapely.segmentize(shapely.box(east, north, east + 96, north + 96), 30)
    land = shapely.box(*shapely.total_bounds(parcels))
    maps = [Mapped(np.array_split(fields, side // 10), np.ones(len(x), bool))]
    start = time.perf_counter()
    assess_fields(parcels, maps, land, land, Grid.covering(land.bounds, "EPSG:32650", 10), 1)
    print(f"{len(parcels):,} fields against as many parcels: {time.perf_counter() - start:.1f} s")

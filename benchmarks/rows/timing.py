"""What the rows share."""

import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from acreage.demo.landscape import Landscape, make_landscape
from acreage.demo.sensors import Ground
from acreage.grid import Grid, Region, Tiling

OUT = Path(__file__).parents[1] / "out"
DATA = Path(__file__).parents[3] / "shared" / "data"


def race(peer: Callable[[], object], ours: Callable[[], object], runs: int = 3) -> dict[str, float]:
    """Median seconds of each side, run in turn."""
    seconds: list[list[float]] = [[], []]
    for _ in range(runs):
        for side, work in zip(seconds, (peer, ours), strict=True):
            start = time.perf_counter()
            work()
            side.append(time.perf_counter() - start)
    theirs, own = map(statistics.median, seconds)
    return {"ratio": round(theirs / own, 2), "peer_s": round(theirs, 4), "acreage_s": round(own, 4)}


def publish(**row: object) -> None:
    print(json.dumps(row))


def square_grid(side_px: int) -> Grid:
    return Grid.covering(
        (270_000, 3_830_000, 270_000 + 10 * side_px, 3_830_000 + 10 * side_px), "EPSG:32650", 10
    )


def simulated(side_px: int) -> tuple[Grid, Landscape, Ground]:
    grid, random = square_grid(side_px), np.random.default_rng(1)
    landscape = make_landscape(grid, random)
    return grid, landscape, Ground(landscape.cover, grid, random)


def whole(grid: Grid) -> Tiling:
    """One tile that is the grid."""
    region = Region(grid=grid, outline_wkb=grid.box(grid.window).wkb_hex)
    return Tiling(region=region, tile_size_px=max(grid.window.shape))

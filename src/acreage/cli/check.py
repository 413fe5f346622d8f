from pathlib import Path

from acreage.config import read_config
from acreage.plan.estimate import estimate
from acreage.plan.inspection import inspect
from acreage.plan.plan import inspectable, resolve_steps


def main(config: Path) -> None:
    chosen = read_config(config)
    tiling, steps = resolve_steps(chosen)
    lines = inspect(inspectable(chosen, steps))
    if chosen.simulation:
        print("The scenes and labels are simulated when the run starts.")
    if tiling:
        grid = tiling.grid
        size = f"{grid.width} × {grid.height} pixels of {grid.pixel_size_m:g} m"
        print(f"{size} in {grid.crs[:60]}; tiles: {len(tiling.tiles)}")
    minutes, gigabytes = estimate(chosen, tiling)
    print(*lines, f"Roughly {minutes:.0f} core-minutes and {gigabytes:.2f} GB of disk", sep="\n")

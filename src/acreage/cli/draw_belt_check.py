from pathlib import Path
from typing import Annotated

from typer import Option

from acreage.errors import InputError
from acreage.shelterbelts.checks import draw_check


def main(
    results: Path,
    out: Path,
    points: Annotated[int, Option(min=1)] = 500,
    cells: Annotated[int, Option(min=2)] = 60,
    cell_m: Annotated[float, Option(min=50)] = 500,
    seed: int = 0,
) -> None:
    if out.exists() or out.suffix != ".gpkg":
        raise InputError(out, "may hold your marks, or is no .gpkg", "Name a new .gpkg file.")
    draw_check(results / "map.gpkg", out, points, cells, cell_m, seed)
    print(f"Mark {out} in QGIS, then name it in shelterbelts.check and run again.")

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from acreage.accuracy.class_maps import open_class_map
from acreage.accuracy.sampling import draw_sample, write_sample
from acreage.errors import InputError


def main(
    classes: Annotated[Path, Argument(help="A raster of classes, such as crops_voted.tif.")],
    out: Annotated[Path, Argument(help="A new .gpkg file; .gpx and .kml go beside it.")],
    size: Annotated[int, Option(min=1, help="Shared among the classes by area.")] = 600,
    least: Annotated[int, Option(min=2, help="The fewest points of a class.")] = 50,
    seed: int = 0,
) -> None:
    if out.suffix != ".gpkg" or any(
        out.with_suffix(kind).exists() for kind in (".gpkg", ".gpx", ".kml")
    ):
        raise InputError(out, "may hold your labels, or is no .gpkg", "Name a new .gpkg file.")
    mapped = open_class_map(classes)
    if not mapped.classes:
        raise InputError(classes, "has no data", "Give a map of classes.")
    sample = draw_sample(mapped, size, least, seed)
    write_sample(sample, out)
    print(f"Fill in `reference` at the {len(sample)} points of {out}, and name it in areas.sample.")

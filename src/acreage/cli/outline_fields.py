from functools import cache

import geopandas as gpd
import numpy as np

from acreage.arrays import Array
from acreage.cli.arguments import In, Out, Settings, Tile
from acreage.fields.outlines import outline_fields
from acreage.grid import Window
from acreage.io.parts import write_part
from acreage.io.tiles import Mosaic
from acreage.plan.settings import OutlineFields


def main(settings: Settings, pieces: In, stitched: In, tile: Tile, out: Out) -> None:
    job, numbers, tables = OutlineFields.load(settings), Mosaic(pieces), np.load(stitched)
    grid, ids_of = numbers.tiling.grid, cache(lambda name: tables[f"{name}/ids"])

    def read_ids(window: Window) -> Array:
        ids = np.zeros(window.shape, np.uint32)
        for name, part, values in numbers.parts(["piece"], window):
            ids[part.within(window)] = ids_of(name)[values[0]]
        return ids

    own = tables[f"{tile}/own"]
    extents = [Window.between(*bounds) for bounds in own[:, 1:]]
    polygons = grid.from_pixels(outline_fields(own[:, 0], extents, read_ids, job.simplify_px))
    write_part(gpd.GeoDataFrame({"id": own[:, 0]}, geometry=polygons, crs=grid.crs), out)

from functools import cache

import geopandas as gpd
import numpy as np

from acreage.arrays import Array
from acreage.cli.arguments import In, Out, Settings, Tile
from acreage.fields.growth import grow_fields
from acreage.fields.outlines import outline_fields
from acreage.grid import Window
from acreage.io.parts import write_part
from acreage.io.tiles import Mosaic
from acreage.learning.prediction import decode
from acreage.plan.settings import OutlineFields


def main(
    settings: Settings, probabilities: In, pieces: In, stitched: In, tile: Tile, out: Out
) -> None:
    job, layers, numbers = OutlineFields.load(settings), Mosaic(probabilities), Mosaic(pieces)
    tables, reach, grid = np.load(stitched), job.max_boundary_px, job.tiling.grid
    ids_of = cache(lambda name: tables[f"{name}/ids"])

    def read_ids(window: Window) -> Array:
        padded = window.padded(reach + 1)
        ids = np.zeros(padded.shape, np.uint32)
        for name, part, values in numbers.parts(["piece"], padded):
            ids[part.within(padded)] = ids_of(name)[values[0]]
        field, boundary = decode(layers.read(["extent", "boundary"], padded))
        return grow_fields(ids, field >= job.extent_threshold, boundary, reach)[
            window.within(padded)
        ]

    own = tables[f"{tile}/own"]
    extents = [Window.between(*bounds).padded(reach) & grid.window for bounds in own[:, 1:]]
    polygons = grid.from_pixels(outline_fields(own[:, 0], extents, read_ids, job.simplify_px))
    write_part(gpd.GeoDataFrame({"id": own[:, 0]}, geometry=polygons, crs=grid.crs), out)

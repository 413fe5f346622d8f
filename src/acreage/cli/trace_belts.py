import geopandas as gpd
import numpy as np

from acreage.arrays import Array
from acreage.cli.arguments import OptionalIn, Out, Settings, Tile
from acreage.grid import Window
from acreage.io.cover import open_cover
from acreage.io.parts import write_part
from acreage.plan.settings import TraceBelts
from acreage.shelterbelts.cover import given_cover, predicted_cover, towns
from acreage.shelterbelts.tracing import trace_tile


def main(
    settings: Settings,
    tile: Tile,
    out: Out,
    probabilities: OptionalIn = None,
    classes: OptionalIn = None,
) -> None:
    job = TraceBelts.load(settings)
    grid = job.tiling.grid
    if probabilities:
        source = predicted_cover(probabilities, job.threshold)
    else:
        assert job.trees
        source = given_cover(job.trees, grid)
    exclusions = [open_cover(mask, grid) for mask in job.exclude]
    exclusions += [towns(classes, job.town_classes, grid)] if classes else []

    def cover(window: Window) -> tuple[Array, Array]:
        trees, unseen = source(window)
        for excluded in exclusions:
            trees &= ~excluded(window)
        return trees, unseen

    traced = list(trace_tile(cover, job.tiling.region, job.tiling.window(tile), job.shape))
    kinds = [kind for kind, shapes in traced for _ in shapes]
    shapes = np.concatenate([np.empty(0, object), *(shapes for _, shapes in traced)])
    columns = {"id": np.arange(len(kinds)), "kind": np.array(kinds, str)}
    write_part(gpd.GeoDataFrame(columns, geometry=shapes, crs=grid.crs), out)

"""The traces of every tile, joined into belts."""

from collections.abc import Iterable

import geopandas as gpd
import numpy as np
import shapely

from acreage.arrays import Array
from acreage.config.shelterbelts import BeltShape
from acreage.grid import Grid
from acreage.shelterbelts.belts import measure_belts
from acreage.shelterbelts.centrelines import Near, centrelines
from acreage.shelterbelts.tracing import SKELETON, TREES, UNSEEN


def belts_of(traces: Iterable[gpd.GeoDataFrame], shape: BeltShape, grid: Grid) -> gpd.GeoDataFrame:
    kinds: dict[str, list[Array]] = {kind: [] for kind in (SKELETON, TREES, UNSEEN)}
    for part in traces:
        for kind, shapes in kinds.items():
            shapes.append(part.geometry[part["kind"] == kind].to_numpy())
    skeleton, trees, unseen = (np.concatenate(shapes) for shapes in kinds.values())
    # In one order, whatever the tiles.
    skeleton = skeleton[np.lexsort((shapely.length(skeleton), *shapely.bounds(skeleton).T))]
    covers = _near(trees), _near(unseen)
    lines = centrelines(skeleton, *covers, shape, grid.pixel_size_m)
    return measure_belts(lines, *covers, shape, grid)


def _near(polygons: Array) -> Near:
    tree = shapely.STRtree(polygons)

    def near(geometry: shapely.Geometry) -> shapely.Geometry:
        met = polygons[tree.query(geometry, predicate="intersects")]
        return met[0] if len(met) == 1 else shapely.union_all(met) or shapely.Polygon()

    return near

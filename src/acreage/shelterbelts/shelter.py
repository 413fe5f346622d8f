"""What belts do for the fields beside them."""

import geopandas as gpd
import numpy as np
import pyproj
import shapely

from acreage.arrays import Array
from acreage.config.shelterbelts import Shelter


class Sheltering:
    """Takes fields a batch at a time, and remembers which belts border one."""

    def __init__(self, belts: gpd.GeoDataFrame, settings: Shelter) -> None:
        self.belts, self.has_fields = belts, False
        self._borders = shapely.buffer(belts.geometry.to_numpy(), settings.border_m, quad_segs=2)
        self._lees = _lees(belts, settings) if settings.belt_height_m else None
        self._trees = [
            shapely.STRtree(own) for own in (self._borders, self._lees) if own is not None
        ]
        self.borders_field = np.zeros(len(belts), bool)

    def shares(self, fields: Array) -> dict[str, Array]:
        edges, self.has_fields = shapely.boundary(fields), True
        self.borders_field[self._trees[0].query(fields, predicate="intersects")[1]] = True
        lee = np.full(len(fields), np.nan)
        if self._lees is not None:
            lee = 1 - shapely.area(_uncovered(fields, self._trees[1])) / shapely.area(fields)
        sheltered = 1 - shapely.length(_uncovered(edges, self._trees[0])) / shapely.length(edges)
        return {"sheltered_edge_share": sheltered, "lee_share": lee}


def _uncovered(shapes: Array, cover: shapely.STRtree) -> Array:
    shape, other = cover.query(shapes, predicate="intersects")
    rest = shapes.copy()
    # In rounds, each of which takes one cover from every shape that has any left.
    rounds = np.arange(len(shape)) - np.searchsorted(shape, shape)
    for turn in range(rounds.max(initial=-1) + 1):
        now = rounds == turn
        rest[shape[now]] = shapely.difference(rest[shape[now]], cover.geometries[other[now]])
    return rest


def _lees(belts: gpd.GeoDataFrame, settings: Shelter) -> Array:
    """The ground swept downwind by each stretch of belt that has trees."""
    standing = shapely.difference(
        belts["line"].to_numpy(), shapely.buffer(belts["gap_lines"].to_numpy(), 0.01)
    )
    parts, belt = shapely.get_parts(standing, return_index=True)
    points, part = shapely.get_coordinates(parts, return_index=True)
    first = np.flatnonzero(part[1:] == part[:-1])
    starts, ends = points[first], points[first + 1]
    reach = (
        settings.lee_heights * (settings.belt_height_m or 0)
        + belts["width_m"].to_numpy()[belt[part[first]]] / 2
    )
    project = pyproj.Transformer.from_crs(4326, belts.crs, always_xy=True).transform
    lon, lat = project(starts[:, 0], starts[:, 1], direction="INVERSE")
    downwind = np.full(len(first), (settings.wind_from_degrees or 0) + 180)
    lon, lat, _ = pyproj.Geod(ellps="WGS84").fwd(lon, lat, downwind, reach)
    shift = np.column_stack(project(lon, lat)) - starts
    swept = shapely.convex_hull(
        shapely.multipoints(np.stack([starts, ends, ends + shift, starts + shift], 1))
    )
    lees: Array = swept[shapely.area(swept) > 0]
    return lees

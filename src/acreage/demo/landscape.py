"""A seeded plain of fields, villages, water and tree belts."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import geopandas as gpd
import numpy as np
import shapely
from shapely import affinity

from acreage.arrays import Array
from acreage.grid import Grid

WHEAT, GARLIC, FALLOW = "winter wheat", "garlic", "fallow"
VILLAGE, WATER, TREES, ROAD = "village", "water", "trees", "road"

_TURN_DEGREES = 12
_ROAD_M = 8
_ESTATE_SHARE = 0.35  # of the region's side: one field wider than the demo's tiles


class Landscape(NamedTuple):
    cover: gpd.GeoDataFrame  # patches that do not overlap; the land between them is road
    parcels: gpd.GeoDataFrame  # as an analyst would draw them: a block of strips is one parcel
    belts: gpd.GeoDataFrame


class _Plot(NamedTuple):
    shape: shapely.Polygon
    patches: list[tuple[shapely.Polygon, str]]
    is_field: bool


def make_landscape(grid: Grid, random: np.random.Generator) -> Landscape:
    frame = grid.box(grid.window)
    side = max(grid.height, grid.width) * grid.pixel_size_m
    west = np.linspace(-side, side, 200)
    river = shapely.linestrings(west, -0.3 * side + 0.05 * side * np.sin(west * 9 / side))
    water, banks = river.buffer(22), river.buffer(34)
    plots = [*_plots(side, random)]

    def placed(shapes: list[shapely.Geometry]) -> gpd.GeoSeries:
        moved = (
            affinity.translate(affinity.rotate(s, _TURN_DEGREES, (0, 0)), *frame.centroid.coords[0])
            for s in shapes
        )
        return gpd.GeoSeries(list(moved), crs=grid.crs).intersection(frame)

    patches = [(shape - banks, kind) for plot in plots for shape, kind in plot.patches]
    shapes, kinds = zip(*patches, (water, WATER), (banks - water, TREES), strict=True)
    cover = gpd.GeoDataFrame({"cover": kinds}, geometry=placed(list(shapes)))
    parcels = gpd.GeoDataFrame(geometry=placed([p.shape - banks for p in plots if p.is_field]))
    cover, parcels = (f.explode(ignore_index=True) for f in (cover, parcels))
    belts = cover[(cover["cover"] == TREES) & (cover.area > 700)]  # larger than a yard
    return Landscape(cover[cover.area > 0], parcels[parcels.area > 400], belts)


def _cuts(low: float, high: float, least: float, most: float, random: np.random.Generator) -> Array:
    """Positions from `low` to `high`, about `least` to `most` apart."""
    gaps = random.uniform(least, most, max(round((high - low) * 2 / (least + most)), 1))
    cuts: Array = low + np.append(0, gaps.cumsum()) * (high - low) / gaps.sum()
    return cuts


def _plots(side: float, random: np.random.Generator) -> Iterator[_Plot]:
    near, far, end = 0.02 * side, (0.02 + _ESTATE_SHARE) * side, 0.62 * side
    spans = ((-end, near), (near, far), (far, end))
    xs, ys = (
        np.unique(np.hstack([_cuts(a, b, 300, 520, random) for a, b in spans]).round(3))
        for _ in "xy"
    )
    estate = shapely.box(near, near, far - _ROAD_M, far - _ROAD_M)
    yield _Plot(estate, [(estate, WHEAT)], True)
    blocks = [
        shapely.box(left, bottom, right - _ROAD_M, top - _ROAD_M)
        for left, right in pairwise(xs)
        for bottom, top in pairwise(ys)
    ]
    blocks = [block for block in blocks if not estate.contains(block.centroid)]
    # Dealt outwards from the centre, so that even a small region has one of each.
    blocks.sort(key=lambda block: block.centroid.distance(shapely.Point(0, 0)))
    for number, block in enumerate(blocks):
        if number % 13 == 1:
            yield _village(block, random)
        else:
            yield from _farmland(block, random, strips=number % 9 == 3, pond=number % 17 == 2)


def _village(block: shapely.Polygon, random: np.random.Generator) -> _Plot:
    left, bottom, right, top = block.bounds
    yards = [
        (shapely.box(a, c, b, d), TREES if random.random() < 0.1 else VILLAGE)
        for a, b in pairwise(_cuts(left, right, 12, 26, random))
        for c, d in pairwise(_cuts(bottom, top, 12, 26, random))
    ]
    return _Plot(block, yards, False)


def _farmland(
    block: shapely.Polygon, random: np.random.Generator, *, strips: bool, pond: bool
) -> Iterator[_Plot]:
    left, bottom, right, top = block.bounds
    if random.random() < 0.45:
        belt = shapely.box(left, bottom, (left := left + random.uniform(10, 22)), top)
        yield _Plot(belt, [(belt, TREES)], False)
    for low, high in pairwise(_cuts(bottom, top, 150, 300, random)):
        for a, b in pairwise(_cuts(left, right, *((160, 240) if strips else (50, 170)), random)):
            shape = shapely.box(a, low, b, high)
            if pond and (a, low) == (left, bottom):
                yield _Plot(shape, [(shape, WATER)], False)
            elif strips:
                edges = enumerate(pairwise(_cuts(a, b, 5, 20, random)))
                each = [
                    (shapely.box(c, low, d, high), (WHEAT, GARLIC)[n % 2]) for n, (c, d) in edges
                ]
                yield _Plot(shape, each, True)
            else:
                crop = str(random.choice([WHEAT, GARLIC, FALLOW], p=[0.5, 0.38, 0.12]))
                yield _Plot(shape, [(shape, crop)], True)


def survey(cover: gpd.GeoDataFrame, grid: Grid, random: np.random.Generator) -> gpd.GeoDataFrame:
    """Random points labelled with the truth, at most a few hundred of each kind."""
    left, bottom, right, top = grid.bounds(grid.window)
    spots = random.uniform((left, bottom), (right, top), (20_000, 2))
    points = gpd.GeoDataFrame(geometry=gpd.points_from_xy(*spots.T), crs=grid.crs)
    found = points.sjoin(cover).sort_index()
    most = found["cover"].map({WHEAT: 450, GARLIC: 350}).fillna(100)
    return found[found.groupby("cover").cumcount() < most][["cover", "geometry"]]

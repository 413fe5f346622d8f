"""Sizes on the ellipsoid, whatever the grid's CRS."""

from functools import cache

import numpy as np
import pyproj
import shapely

from acreage.arrays import Array

_ELLIPSOID = pyproj.Geod(ellps="WGS84")
_EQUAL_AREA = "EPSG:6933"
M2_PER_HA = 10_000


def true_area_m2(geometries: Array, crs: str) -> Array:
    # Short sides keep a straight edge from bending between its ends.
    areas: Array = shapely.area(_moved(shapely.segmentize(geometries, 500), crs, _EQUAL_AREA))
    return areas


def true_perimeter_m(geometries: Array, crs: str) -> Array:
    parts, owner = shapely.get_parts(_moved(geometries, crs, "EPSG:4326"), return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    side = np.flatnonzero(ring[1:] == ring[:-1])
    _, _, lengths = _ELLIPSOID.inv(*points[side].T, *points[side + 1].T)
    return np.bincount(owner[part[ring[side]]], lengths, len(geometries)).astype(float)


def compactness(polygons: Array) -> Array:
    values: Array = 4 * np.pi * shapely.area(polygons) / shapely.length(polygons) ** 2
    return values


def compactness_class(values: Array) -> Array:
    """As the Lower Saxony study sorts its tiles."""
    names = np.array([f"{name} compactness" for name in ("low", "medium", "high")])
    classes: Array = names[np.searchsorted([0.4, 0.6], values)]
    return classes


def true_sides(line: shapely.LineString, crs: str) -> tuple[Array, Array]:
    """Each side's azimuth from true north, in degrees, and its length."""
    points = shapely.get_coordinates(_moved(np.array([line]), crs, "EPSG:4326"))
    azimuths, _, lengths = _ELLIPSOID.inv(*points[:-1].T, *points[1:].T)
    return azimuths, lengths


@cache
def _transformer(crs: str, target: str) -> pyproj.Transformer:
    return pyproj.Transformer.from_crs(crs, target, always_xy=True)


def _moved(geometries: Array, crs: str, target: str) -> Array:
    moved: Array = shapely.transform(
        geometries, _transformer(crs, target).transform, interleaved=False
    )
    return moved

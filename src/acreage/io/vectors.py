"""Users' vector files."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from acreage.errors import InputError, reading, some

_FORMATS = "Give a GeoPackage, Shapefile, GeoJSON, GeoParquet or another format that GDAL reads."


def read_vector(path: Path, layer: str | None = None, crs: str | None = None) -> gpd.GeoDataFrame:
    """Valid 2D shapes, moved to `crs` if given. The index is each shape's place in the file."""
    with reading(path, _FORMATS, DataSourceError, DataLayerError, ValueError):
        if path.suffix.lower() in (".parquet", ".geoparquet"):
            frame = gpd.read_parquet(path)
        else:
            frame = gpd.read_file(path, layer=_layer(path, layer), on_invalid="fix")
    frame = frame.set_geometry(frame.geometry.rename("geometry")).reset_index(drop=True)
    if frame.crs is None:
        remedy = "Assign one, as in QGIS; a Shapefile keeps it in a .prj file beside the .shp."
        raise InputError(path, "has no CRS", remedy)
    frame = frame[~(frame.geometry.isna() | frame.is_empty)]
    if frame.empty:
        raise InputError(path, "holds no shapes", "Check that it is the file you meant.")
    check_degrees(frame, path)
    if crs:
        frame = frame.to_crs(crs)
        frame = frame[np.isfinite(frame.bounds).all(axis=1)]
    shapes = shapely.force_2d(frame.geometry.to_numpy())
    frame["geometry"] = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    return frame[~frame.is_empty]


def read_polygons(path: Path, layer: str | None = None, crs: str | None = None) -> gpd.GeoDataFrame:
    frame = read_vector(path, layer, crs)
    others = set(frame.geom_type) - {"Polygon", "MultiPolygon"}
    if others:
        raise InputError(path, f"holds {some(sorted(others))} shapes", "Give polygons alone.")
    return frame


def check_degrees(frame: gpd.GeoDataFrame, path: Path) -> None:
    west, south, east, north = frame.total_bounds
    if frame.crs.is_geographic and (max(-west, east) > 360 or max(-south, north) > 90):
        found = f"is said to be in degrees, but reaches x = {east:.6g}, y = {north:.6g}"
        raise InputError(path, found, "Correct its CRS, or its order of longitude and latitude.")


def _layer(path: Path, layer: str | None) -> str:
    layers = [str(name) for name, geometry in pyogrio.list_layers(path) if geometry]
    if layer in layers or (layer is None and len(layers) == 1):
        return layer or layers[0]
    remedy = "Name one with `layer`, or save it as a file of its own." if layers else _FORMATS
    raise InputError(path, f"has these layers of shapes: {some(layers)}", remedy)

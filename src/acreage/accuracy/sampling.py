"""A stratified random sample of a map's pixels, for the user to label."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio

from acreage.accuracy.areas import weighed_windows
from acreage.accuracy.class_maps import ClassMap
from acreage.crops.codes import CLOUD, NO_DATA
from acreage.io.atomic import atomic

LAYER = "sample"


def draw_sample(classes: ClassMap, size: int, least: int, seed: int) -> gpd.GeoDataFrame:
    """Each class is a stratum, as is cloud, with its share of `size` and at least `least`."""
    region, random = classes.region, np.random.default_rng(seed)
    windows, pixel_ha = zip(*weighed_windows(region), strict=True)
    counts = np.array(
        [np.bincount(classes.read(w)[region.contains(w)], minlength=CLOUD + 1) for w in windows]
    )
    counts[:, NO_DATA] = 0
    pixels, hectares = counts.sum(axis=0), np.array(pixel_ha) @ counts
    wanted = np.maximum(np.rint(size * hectares / hectares.sum()).astype(int), least).clip(
        max=pixels
    )
    # Ranks among the stratum's pixels, counted window by window.
    ranks = {
        code: random.choice(pixels[code], wanted[code], replace=False)
        for code in np.flatnonzero(pixels).tolist()
    }
    rows = []
    for window, own, before in zip(windows, counts, counts.cumsum(axis=0) - counts, strict=True):
        here = {
            code: r[(r >= before[code]) & (r < before[code] + own[code])] - before[code]
            for code, r in ranks.items()
        }
        if any(map(len, here.values())):
            codes = classes.read(window) * region.contains(window)
            for code, chosen in here.items():
                rows += [
                    (code, *place) for place in np.argwhere(codes == code)[chosen] + window[:2]
                ]
    stratum, row, col = random.permutation(rows).T
    x, y = region.grid.transform(region.grid.window) @ (col + 0.5, row + 0.5)
    columns = {
        "point": np.arange(1, len(rows) + 1),
        "reference": pd.array([None] * len(rows), "str"),
        "stratum": stratum,  # a number, so that it does not sway whoever labels the point
        "stratum_ha": hectares[stratum],
        "stratum_points": wanted[stratum],
        "sample_points": len(rows),
        "drawn_x": x,
        "drawn_y": y,
    }
    return gpd.GeoDataFrame(columns, geometry=gpd.points_from_xy(x, y), crs=region.grid.crs)


def write_sample(sample: gpd.GeoDataFrame, path: Path) -> None:
    """A GeoPackage, and beside it the same points as GPX and KML."""
    waypoints = sample.assign(name=sample["point"].astype(str))[["name", "geometry"]].to_crs(4326)
    for suffix, layer, rows in (
        (".gpx", "waypoints", waypoints),
        (".kml", LAYER, waypoints),
        (".gpkg", LAYER, sample),
    ):
        with atomic(path.with_suffix(suffix)) as draft:
            options = {"VERSION": "1.2"} if rows is sample else {}
            pyogrio.write_dataframe(rows, draft, layer, suffix[1:].upper(), dataset_options=options)

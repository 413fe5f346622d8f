"""Hectares by class, counted from the map."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import geopandas as gpd
import numpy as np

from acreage.accuracy.class_maps import WINDOW_PX
from acreage.arrays import Array
from acreage.config.areas import Units
from acreage.crops.codes import CLOUD, NO_DATA
from acreage.grid import Region, Window
from acreage.grid.burn import burn
from acreage.grid.measure import M2_PER_HA, true_area_m2
from acreage.io import tables
from acreage.io.vectors import read_polygons
from acreage.labels.samples import within_region

OUTSIDE = "(in no unit)"
_CODES = CLOUD + 1


def read_units(units: Units, region: Region) -> gpd.GeoSeries:
    """By name. Polygons of one name are one unit."""
    frame = within_region(read_polygons(units.path, units.layer), region, units.path, [])
    names = tables.column(frame, units.name_column, units.path, "areas.units.name_column")
    return frame.geometry.set_axis([tables.label(name) or "(unnamed)" for name in names])


def weighed_windows(region: Region) -> Iterator[tuple[Window, float]]:
    """Each with the true hectares of one of its pixels."""
    windows = region.windows(WINDOW_PX)
    areas_m2 = true_area_m2(np.array([region.grid.box(w) for w in windows]), region.grid.crs)
    for window, area_m2 in zip(windows, areas_m2, strict=True):
        yield window, area_m2 / M2_PER_HA / (window.height * window.width)


def mapped_hectares(
    region: Region,
    classes: list[str],
    read: Callable[[Window], dict[str, Array]],
    units: gpd.GeoSeries | None,
) -> tuple[list[dict[str, object]], list[dict[str, object]] | None]:
    """A row a class, then cloud and no data, for the region and for each unit. A pixel counts in
    one unit, so they add up. `read` gives each stage's codes; masked ones do not count."""
    names = [OUTSIDE, *dict.fromkeys(units.index if units is not None else [])]
    numbers = {name: number for number, name in enumerate(names)}
    hectares: dict[str, Array] = defaultdict(lambda: np.zeros((len(names), _CODES)))
    for window, pixel_ha in weighed_windows(region):
        inside, here, place = region.contains(window), np.zeros(1, int), np.zeros(window.shape, int)
        if units is not None:
            near = units.iloc[np.sort(units.sindex.query(region.grid.box(window)))]
            here, place = (
                np.array([0, *map(numbers.get, near.index)]),
                burn(near, region.grid, window).astype(int),
            )
        for stage, codes in read(window).items():
            keys = (place * _CODES + np.ma.getdata(codes))[inside & ~np.ma.getmaskarray(codes)]
            counts = np.bincount(keys, minlength=len(here) * _CODES).reshape(-1, _CODES)
            np.add.at(hectares[stage], here, counts * pixel_ha)
    labels = {**dict(enumerate(classes, 1)), CLOUD: "(cloud)", NO_DATA: "(no data)"}

    def rows(unit: int | slice) -> list[dict[str, object]]:
        return [
            {"code": code, "crop": name}
            | {f"{s}_ha": round(ha[unit, code].sum(), 4) for s, ha in hectares.items()}
            for code, name in labels.items()
        ]

    present = np.flatnonzero(next(iter(hectares.values())).sum(axis=1))
    by_unit = [{"unit": names[unit]} | row for unit in present.tolist() for row in rows(unit)]
    return rows(slice(None)), by_unit if units is not None else None

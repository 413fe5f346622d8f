"""Everything that reference parcels say of a map of fields, whoever made it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import geopandas as gpd
import numpy as np
import shapely

from acreage.accuracy.boundaries import BoundaryTally
from acreage.accuracy.matching import Overlay, overlay, verdicts
from acreage.accuracy.objects import object_scores, tile_scores
from acreage.arrays import Array
from acreage.grid import Grid, Window
from acreage.grid.burn import burn, rims

_IMAGE_PX = 256
_MOST_IMAGES = 200


class Mapped(NamedTuple):
    batches: Iterable[Array]  # of fields
    tested: Array  # the parcels that score them
    boundary: Callable[[Window], Array] | None = None  # its probability; below 0 is no data


def assess_fields(
    parcels: Array,
    maps: list[Mapped],
    complete: shapely.Geometry | None,
    seen: shapely.Geometry,
    grid: Grid,
    rim_px: float,
) -> tuple[dict[str, Any], gpd.GeoDataFrame]:
    """The scores, and each field's verdict. A parcel is cut to what is `seen`, as fields are, and
    counts if that is most of it. There are several `maps` under k folds."""
    shapely.prepare(seen)
    inside, cut = parcels.copy(), ~shapely.covers(seen, parcels)
    # Without the lines and points at which a parcel only touches it.
    inside[cut] = shapely.buffer(shapely.intersection(parcels[cut], seen), 0)
    kept = 2 * shapely.area(inside) > shapely.area(parcels)
    complete = complete and complete & seen
    batches = ((fields, own.tested[kept]) for own in maps for fields in own.batches)
    laid = overlay(inside[kept], batches, complete)
    whole = complete if len(maps) == 1 and maps[0].tested[kept].all() else None
    scores = object_scores(laid, complete is not None) | {
        "by_tile": tile_scores(laid, whole) if whole and kept.any() else None,
        "boundaries": _boundary_scores(
            parcels[kept],
            [m._replace(tested=m.tested[kept]) for m in maps],
            laid,
            whole,
            grid,
            rim_px,
        ),
    }
    return scores, gpd.GeoDataFrame(verdicts(laid), crs=grid.crs)


def _boundary_scores(
    parcels: Array,
    maps: list[Mapped],
    laid: Overlay,
    whole: shapely.Geometry | None,
    grid: Grid,
    rim_px: float,
) -> dict[str, Any] | None:
    """On the land where every field is drawn and tested, or else inside the tested parcels."""
    tally, fields = BoundaryTally(), shapely.STRtree(laid.fields["geometry"].to_numpy())
    for own in maps:
        drawn = shapely.STRtree(parcels[own.tested])
        spots = shapely.get_coordinates(grid.to_pixels(shapely.point_on_surface(drawn.geometries)))
        corners = np.unique(spots // _IMAGE_PX, axis=0).astype(int) * _IMAGE_PX
        for col, row in np.random.default_rng(0).permutation(corners)[:_MOST_IMAGES].tolist():
            window = Window(row, col, _IMAGE_PX, _IMAGE_PX)
            near, mapped = (
                tree.geometries[np.sort(tree.query(grid.box(window)))] for tree in (drawn, fields)
            )
            probability = (
                own.boundary(window) if own.boundary else 1.0 * rims(mapped, grid, window, rim_px)
            )
            known = (burn([whole] if whole else near, grid, window) > 0) & (probability >= 0)
            tally.add(probability, rims(near, grid, window, rim_px), known)
    scores = tally.scores(graded=all(own.boundary for own in maps))
    return scores and scores | {"pixel_size_m": grid.pixel_size_m, "width_px": rim_px}

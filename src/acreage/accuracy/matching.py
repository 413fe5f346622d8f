"""Mapped fields laid over reference parcels. The two match when their IoU exceeds one half."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from acreage.arrays import Array

_EDGE_SPOTS = (np.arange(16) + 0.5) / 16


class Overlay(NamedTuple):
    parcels: pd.DataFrame  # the tested ones: geometry, area, and `complete` if all there are drawn
    fields: pd.DataFrame  # those that meet one, or count against the map: the same columns
    pairs: pd.DataFrame  # parcel, field, geometry, common, iou, centred, edge_m


def overlay(
    parcels: Array, batches: Iterable[tuple[Array, Array]], complete: shapely.Geometry | None
) -> Overlay:
    """Each batch is some fields, and which parcels are their test part."""
    tree, ever, count = shapely.STRtree(parcels), np.zeros(len(parcels), bool), 0
    shapely.prepare(complete)
    field_rows, pair_rows = [], []
    for fields, tested in batches:
        ever |= tested
        pairs = _pairs(parcels, fields, tree)
        # A field is judged with the parcel that it overlaps best, or else with the nearest.
        spots, owner = shapely.point_on_surface(fields), np.zeros(len(fields), int)
        judged = shapely.contains(complete, spots) & bool(len(parcels))
        owner[judged] = tree.nearest(spots[judged]) if judged.any() else 0
        best = pairs.sort_values("iou").drop_duplicates("field", keep="last")
        owner[best["field"]] = best["parcel"]
        judged[judged] = tested[owner[judged]]
        pairs = pairs[tested[pairs["parcel"]]]
        rows = _described(fields, judged).set_axis(count + np.arange(len(fields)))
        field_rows.append(rows[judged | np.isin(np.arange(len(fields)), pairs["field"])])
        pair_rows.append(pairs.assign(field=pairs["field"] + count))
        count += len(fields)
    inside = shapely.contains(complete, shapely.point_on_surface(parcels))
    return Overlay(
        _described(parcels, inside)[ever],
        pd.concat(field_rows),
        pd.concat(pair_rows, ignore_index=True),
    )


def _described(shapes: Array, complete: Array) -> pd.DataFrame:
    return pd.DataFrame({"geometry": shapes, "area": shapely.area(shapes), "complete": complete})


def _pairs(parcels: Array, fields: Array, tree: shapely.STRtree) -> pd.DataFrame:
    field, parcel = tree.query(fields)
    shared = shapely.intersection(parcels[parcel], fields[field])
    real = shapely.area(shared) > 0
    field, parcel, shared = field[real], parcel[real], shared[real]
    x, y, common = parcels[parcel], fields[field], shapely.area(shared)
    iou = common / (shapely.area(x) + shapely.area(y) - common)
    edges, edge_m = shapely.boundary([x[iou > 0.5], y[iou > 0.5]]), np.full(len(iou), np.nan)
    spots = shapely.line_interpolate_point(edges[..., None], _EDGE_SPOTS, normalized=True)
    edge_m[iou > 0.5] = shapely.distance(spots, edges[::-1, :, None]).mean(axis=(0, 2))
    centred = shapely.contains(x, shapely.centroid(y)) | shapely.contains(y, shapely.centroid(x))
    columns = {"parcel": parcel, "field": field, "geometry": shared, "common": common, "iou": iou}
    return pd.DataFrame(columns | {"centred": centred, "edge_m": edge_m})


def verdicts(laid: Overlay) -> pd.DataFrame:
    """Each judged field as matched, merged, split or spurious, and each missed parcel."""
    parcels, fields, pairs = laid
    of_parcel = pairs["common"] / parcels["area"][pairs["parcel"]].to_numpy()
    of_field = pairs["common"] / fields["area"][pairs["field"]].to_numpy()
    verdict = pd.Series(np.where(fields["complete"], "spurious", ""), fields.index)
    for name, holds in (("split", of_field), ("merged", of_parcel), ("matched", pairs["iou"])):
        verdict[pairs["field"][holds > 0.5].to_numpy()] = name
    covered = of_parcel.groupby(pairs["parcel"]).sum().reindex(parcels.index, fill_value=0)
    rows = [
        fields.assign(verdict=verdict)[verdict != ""],
        parcels[covered <= 0.5].assign(verdict="missed"),
    ]
    return pd.concat(rows, ignore_index=True)[["verdict", "geometry"]]

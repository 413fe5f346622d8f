"""map.gpkg: fields, the region, and the tables of area and accuracy."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import tostring

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely

from acreage.crops.codes import CLOUD, NO_DATA
from acreage.grid import Region
from acreage.grid.measure import M2_PER_HA, true_area_m2, true_perimeter_m
from acreage.io.atomic import atomic
from acreage.products.legend import Entry, legend_of
from acreage.products.styles import as_qml, vector_style
from acreage.shelterbelts.shelter import Sheltering

FORMAT_VERSION = "1"


def write_geopackage(
    path: Path,
    region: Region,
    parts: Iterable[gpd.GeoDataFrame],
    accuracy: dict[str, Any],
    unseen: dict[str, shapely.Geometry],
    sheltering: Sheltering | None,
    verdicts: gpd.GeoDataFrame | None,
    colours: dict[str, str],
) -> None:
    """Fields are appended a tile at a time. SQLite's locks fail on network drives, so the file is
    built on local disk and then moved."""
    crops, crs = accuracy["crops"], region.grid.crs
    classes = crops["classes"] if crops else []
    description = "SIMULATED data, not a real place" if accuracy["simulated"] else ""
    with tempfile.TemporaryDirectory() as folder:
        local = Path(folder, path.name)
        written: set[str] = set()

        def append(layer: str, frame: pd.DataFrame, kind: str = "MultiPolygon") -> None:
            pyogrio.write_dataframe(
                frame,
                local,
                layer,
                append=layer in written,
                geometry_type=kind if "geometry" in frame else None,
                promote_to_multi=True,
                # Older GDAL, as in long-term QGIS, warns about version 1.4.
                dataset_options={"VERSION": "1.2"},
                dataset_metadata=None if written else {"ACREAGE_FORMAT_VERSION": FORMAT_VERSION},
                layer_options={"DESCRIPTION": description},
            )
            written.add(layer)

        for fields in parts:
            shelter = sheltering.shares(fields.geometry.to_numpy()) if sheltering else {}
            append("fields", _field_rows(fields, classes, crs).assign(**shelter))
            if crops:
                append("class_shares", _share_rows(fields, classes))
        for layer, rows, kind in _belt_layers(sheltering) if sheltering else []:
            append(layer, rows, kind)
        outline = np.array([region.outline])
        area_ha = true_area_m2(outline, crs) / M2_PER_HA
        append("region", gpd.GeoDataFrame({"area_ha": area_ha}, geometry=outline, crs=crs))
        for mosaic, gaps in unseen.items():
            if len(patches := shapely.get_parts(gaps)):
                append(
                    "unseen",
                    gpd.GeoDataFrame(
                        {"mosaic": [mosaic] * len(patches)}, geometry=patches, crs=crs
                    ),
                )
        if crops and crops["area"]:
            append("area", pd.DataFrame(crops["area"]))
        if crops and crops["area_by_unit"]:
            append("area_by_unit", pd.DataFrame(crops["area_by_unit"]))
        if crops and crops["adjusted"]:
            append("area_adjusted", pd.DataFrame(_adjusted_rows(crops["adjusted"])))
        if verdicts is not None:
            append("field_errors", verdicts)
        append("layer_styles", _style_rows(local, legend_of(accuracy, colours)))
        if scores := _score_rows(accuracy):
            append(
                "accuracy",
                pd.DataFrame(scores).astype(
                    {"crop": "str"} | dict.fromkeys(("value", "low", "high"), float)
                ),
            )
        with atomic(path) as draft:
            shutil.move(local, draft)


def _field_rows(fields: gpd.GeoDataFrame, classes: list[str], crs: str) -> gpd.GeoDataFrame:
    shapes = fields.geometry.to_numpy()
    area_m2, perimeter_m = true_area_m2(shapes, crs), true_perimeter_m(shapes, crs)
    # Without crops, the vote's columns are there but empty.
    votes = fields.reindex(
        columns=[
            "crop",
            "runner_up",
            "vote_share",
            "mixed",
            "classified_share",
            "clear_observations",
        ]
    )
    names = dict(enumerate(classes, 1))
    status = {**dict.fromkeys(names, "voted"), CLOUD: "cloud", NO_DATA: "no data"}
    columns = {
        "id": fields["id"],
        "crop": votes["crop"].map(names).astype("str"),
        "crop_code": votes["crop"].fillna(NO_DATA).astype("int16"),
        "vote_share": votes["vote_share"],
        "runner_up": votes["runner_up"].map(names).astype("str"),
        "mixed": votes["mixed"].astype("boolean"),
        "status": votes["crop"].map(status).astype("str"),
        "classified_share": votes["classified_share"],
        "clear_observations": votes["clear_observations"],
        "area_ha": area_m2 / M2_PER_HA,
        "perimeter_m": perimeter_m,
        "compactness": 4 * np.pi * area_m2 / perimeter_m**2,
    }
    return gpd.GeoDataFrame(columns, geometry=shapely.orient_polygons(shapes), crs=crs)


def _belt_layers(sheltering: Sheltering) -> Iterator[tuple[str, gpd.GeoDataFrame, str]]:
    belts = sheltering.belts
    bordering = pd.Series(sheltering.borders_field, dtype="boolean")
    rows = belts.drop(columns=["line", "gap_lines"])
    rows["borders_field"] = bordering.where(np.full(len(rows), sheltering.has_fields))
    yield "shelterbelts", rows, "MultiPolygon"
    yield "shelterbelt_lines", rows.assign(geometry=belts["line"]), "MultiLineString"
    gaps = gpd.GeoDataFrame({"belt": belts["id"]}, geometry=belts["gap_lines"].rename("geometry"))
    gaps = gaps[~gaps.is_empty].explode()
    yield "shelterbelt_gaps", gaps.assign(length_m=gaps.length), "MultiLineString"


def _share_rows(fields: gpd.GeoDataFrame, classes: list[str]) -> pd.DataFrame:
    shares = np.array(fields["shares"].tolist()).reshape(-1, len(classes))
    field, crop = np.nonzero(shares)
    names = pd.array(classes, "str")[crop]
    return pd.DataFrame(
        {"id": fields["id"].array[field], "crop": names, "share": shares[field, crop]}
    )


def _adjusted_rows(adjusted: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for name, estimates in adjusted["classes"].items():
        low, high = estimates["area_ha"]["interval"] or (np.nan, np.nan)
        yield {
            "crop": name,
            "area_ha": estimates["area_ha"]["estimate"],
            "low_ha": low,
            "high_ha": high,
        }


def _style_rows(path: Path, classes: dict[int, Entry]) -> pd.DataFrame:
    """QGIS finds a default style only if its schema is empty and not null."""
    return pd.DataFrame(
        {
            "f_table_catalog": "",
            "f_table_schema": "",
            "f_table_name": layer,
            "f_geometry_column": "geom",
            "styleName": layer,
            "styleQML": tostring(as_qml(vector_style(layer, classes)), "unicode"),
            "styleSLD": "",
            "useAsDefault": True,
            "description": "",
            "owner": "",
            "ui": "",
            "update_time": pd.Timestamp.now("UTC").floor("s"),
        }
        for layer, geometry in pyogrio.list_layers(path)
        if geometry
    )


def _score_rows(accuracy: dict[str, Any]) -> list[dict[str, Any]]:
    scored = {stage: (accuracy["crops"] or {}).get(stage) for stage in ("pixel", "voted")}
    return [
        {"map": name, "crop": crop, "measure": measure, "value": value}
        | dict(
            zip(("low", "high"), measures["intervals"].get(measure) or (None, None), strict=True)
        )
        for name, scores in (scored | {"fields": accuracy["fields"]}).items()
        if scores
        for crop, measures in {None: scores, **scores.get("classes", {})}.items()
        for measure, value in measures.items()
        if measure in ("n", *measures["intervals"])
    ]

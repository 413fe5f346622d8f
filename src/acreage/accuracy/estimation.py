"""Areas and accuracies from a labelled stratified sample.

These are Stehman's (2014) estimators. While the map is the one that gave the strata, they equal
those of Olofsson et al. (2014).
"""

from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from acreage.accuracy.class_maps import ClassMap
from acreage.arrays import Array
from acreage.errors import InputError, some
from acreage.grid.measure import M2_PER_HA, true_area_m2
from acreage.io import tables
from acreage.io.vectors import read_vector

_DESIGN = [
    "point",
    "stratum",
    "stratum_ha",
    "stratum_points",
    "sample_points",
    "drawn_x",
    "drawn_y",
]
_MOST_UNLABELLED = 0.1
_Z = 1.96


def read_sample(path: Path) -> gpd.GeoDataFrame:
    """Refused unless it is still the sample that was drawn."""
    sample = read_vector(path)
    if not {*_DESIGN, "reference"} <= {*sample} or sample[_DESIGN].isna().any(axis=None):
        remedy = (
            "Intervals for areas need a probability sample: make one with `acreage draw-sample`."
        )
        raise InputError(path, "has points without their strata and weights", remedy)
    drawn = gpd.GeoSeries.from_xy(sample["drawn_x"], sample["drawn_y"], crs=sample.crs)
    counts = sample.groupby("stratum")["point"].transform("nunique")
    if (
        (counts != sample["stratum_points"]).any()
        or sample["point"].duplicated().any()
        or len(sample) != sample["sample_points"].max()
        or (sample.distance(drawn) > 1).any()
    ):
        remedy = (
            "Restore them and the CRS. Leave `reference` empty where a point cannot be labelled."
        )
        raise InputError(path, "has had points added, deleted or moved", remedy)
    return sample


def adjusted_areas(
    path: Path, classes: ClassMap, legend: dict[str, list[str]], notes: list[str]
) -> dict[str, Any] | None:
    """None until enough is labelled. A label outside the legend is a class of its own."""
    sample = read_sample(path)
    region = classes.region
    spots = sample.to_crs(region.grid.crs)
    if outside := int((~spots.intersects(region.outline)).sum()):
        problem = f"has {outside} points outside the region, so it was drawn for another"
        raise InputError(path, problem, "Restore the region, or draw a new sample.")
    sampled_ha = sample.groupby("stratum")["stratum_ha"].first().sum()
    region_ha = true_area_m2(np.array([region.outline]), region.grid.crs)[0] / M2_PER_HA
    if sampled_ha < 0.99 * region_ha:
        notes.append(f"Adjusted areas cover the {sampled_ha:,.0f} sampled ha of {region_ha:,.0f}.")
    labels = sample["reference"].map(tables.label)
    missing = (labels == "").groupby(sample["stratum"]).mean()
    if missing.any():
        enough = missing.max() <= _MOST_UNLABELLED
        outcome = (
            "they are taken as missing at random" if enough else "areas need 90% of each stratum"
        )
        notes.append(f"{(labels == '').sum()} points of {path.name} have no label; {outcome}.")
        if not enough:
            return None
    known = {
        tables.match_key(v): name for name in classes.classes for v in [*legend.get(name, []), name]
    }
    reference = [known.setdefault(tables.match_key(label), label) for label in labels[labels != ""]]
    if foreign := sorted({*reference} - {*classes.classes}):
        notes.append(f"These labels of {path.name} are no class of the map: {some(foreign)}.")
    sample = sample[labels != ""]
    codes = classes.at(spots.geometry[labels != ""].to_numpy())
    mapped = pd.Series(codes).map(dict(enumerate(classes.classes, 1))).to_numpy()
    strata = sample["stratum"].to_numpy(), sample["stratum_ha"].to_numpy()
    return estimate(*strata, mapped, np.array(reference), [*classes.classes, *foreign])


def estimate(
    stratum: Array, stratum_ha: Array, mapped: Array, reference: Array, names: list[str]
) -> dict[str, Any]:
    """Each argument but `names` is by point."""
    _, stratum, counts = np.unique(stratum, return_inverse=True, return_counts=True)
    weight = stratum_ha / counts[stratum]

    def share(part: Array, whole: Array, scale: float = 1) -> dict[str, Any] | None:
        if not (total := weight @ whole):
            return None
        value = weight @ part / total
        residual = weight * (part - value * whole)
        residual -= (np.bincount(stratum, residual) / counts)[stratum]
        margin = _Z * np.sqrt(residual**2 @ (counts / np.maximum(counts - 1, 1))[stratum]) / total
        if margin < 1e-12:  # no error was seen, which does not make it certain
            return {"estimate": value * scale, "margin": None, "interval": None}
        ends = np.clip([value - margin, value + margin], 0, 1)
        return {
            "estimate": value * scale,
            "margin": margin * scale,
            "interval": (ends * scale).tolist(),
        }

    everywhere, right = np.ones(len(weight)), mapped == reference
    return {
        "n": len(weight),
        "total_ha": weight.sum(),
        "overall_accuracy": share(right, everywhere),
        "classes": {
            name: {
                "area_ha": share(reference == name, everywhere, weight.sum()),
                "users_accuracy": share(right & (mapped == name), mapped == name),
                "producers_accuracy": share(right & (reference == name), reference == name),
            }
            for name in names
        },
    }

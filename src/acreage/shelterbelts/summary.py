"""The region's belts in a few figures."""

from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import shapely

from acreage.grid.measure import true_area_m2
from acreage.learning.card import ModelCard
from acreage.shelterbelts.checks import read_check


def summarise_belts(
    belts: gpd.GeoDataFrame, seen: shapely.Geometry, trained: Path | None, check: Path | None
) -> dict[str, Any]:
    """`seen` is the part of the region that the imagery shows."""
    length_km, unseen_km, gap_km = (
        belts[key].sum() / 1000 for key in ("length_m", "unseen_m", "gap_m")
    )
    seen_km2 = true_area_m2(np.array([seen]), belts.crs)[0] / 1e6
    return {
        "count": len(belts),
        "length_km": length_km,
        "gap_km": gap_km,
        "density_km_per_km2": (length_km - unseen_km) / seen_km2,
        "test_pixels": ModelCard.of(trained).test_scores if trained else None,
        "check": read_check(check) if check else None,
    }

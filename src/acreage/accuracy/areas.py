"""Hectares by class, counted from the map."""

from collections import defaultdict

import numpy as np

from acreage.arrays import Array
from acreage.crops.codes import CLOUD, NO_DATA
from acreage.crops.maps import CropMap
from acreage.grid.measure import M2_PER_HA, true_area_m2

_WINDOW_PX = 1024


def mapped_hectares(crop_map: CropMap) -> list[dict[str, object]]:
    """One row a class, then cloud and no data. Pixel and voted hectares add up to the region."""
    region = crop_map.region
    windows = region.windows(_WINDOW_PX)
    window_m2 = true_area_m2(np.array([region.grid.box(w) for w in windows]), region.grid.crs)
    hectares: dict[str, Array] = defaultdict(lambda: np.zeros(CLOUD + 1))
    for window, area_m2 in zip(windows, window_m2, strict=True):
        inside, stages = region.contains(window), crop_map.read(window)
        counted = {stage: codes[inside] for stage, codes in stages.items()}
        if "voted" in stages:
            counted["voted_in_fields"] = stages["voted"][inside & crop_map.in_fields(window)]
        for stage, codes in counted.items():
            share = np.bincount(codes, minlength=CLOUD + 1) / inside.size
            hectares[stage] += share * area_m2 / M2_PER_HA
    names = {**dict(enumerate(crop_map.classes, 1)), CLOUD: "(cloud)", NO_DATA: "(no data)"}
    return [
        {"code": code, "crop": name} | {f"{s}_ha": round(ha[code], 4) for s, ha in hectares.items()}
        for code, name in names.items()
    ]

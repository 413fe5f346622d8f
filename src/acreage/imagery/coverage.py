"""How much of the region each period saw."""

import json

import numpy as np

from acreage.config.season import Period
from acreage.errors import some
from acreage.imagery.scenes import SceneList
from acreage.io.tiles import Mosaic


def clear_shares(composites: Mosaic) -> list[float]:
    """For each period, the share of the region that has a clear observation."""
    tags = [composites.tags(tile) for tile in composites.paths]
    clear = np.sum([json.loads(tile["CLEAR_PIXELS"]) for tile in tags], axis=0)
    return [float(count) / max(sum(int(tile["PIXELS"]) for tile in tags), 1) for count in clear]


def describe_coverage(
    sensor: str, scenes: SceneList, composites: Mosaic, periods: list[Period]
) -> tuple[list[dict[str, object]], list[str]]:
    """A row for each period, and a note on the empty ones."""
    shares = dict(zip(periods, clear_shares(composites), strict=True))
    rows: list[dict[str, object]] = [
        period.model_dump(mode="json")
        | {"passes": sum(copies[0].merged for copies in scenes.passes(period))}
        | {"clear_share": round(share, 4)}
        for period, share in shares.items()
    ]
    empty = [period for period, share in shares.items() if not share]
    note = (
        f"These periods have no clear {sensor} observation, and are filled from their neighbours "
        f"where the gap is within composites.max_gap_days: {some(empty, 24)}."
    )
    return rows, [note] if empty else []

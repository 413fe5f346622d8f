from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Option

from acreage.cli.arguments import In, OptionalIn, Out, Settings
from acreage.crops.maps import CropMap
from acreage.plan.settings import WriteRasters
from acreage.products.legend import legend
from acreage.products.rasters import write_cog


def main(
    settings: Settings,
    classes: In,
    out: Out,
    votes: OptionalIn = None,
    confidence: Annotated[Path | None, Option(help="Where to write the confidence.")] = None,
) -> None:
    """The pixel classes, or, given the votes, the voted ones."""
    job, crop_map = WriteRasters.load(settings), CropMap(classes, votes)
    stage, region = crop_map.stages[-1], crop_map.region
    suffix = " (simulated)" if job.simulated else ""
    entries = legend(crop_map.classes, job.colours)
    write_cog(out, region, lambda w: crop_map.read(w)[stage], f"crop{suffix}", entries)
    if confidence:
        write_cog(
            confidence,
            region,
            lambda window: crop_map.tiles.read(["confidence"], window)[0].astype(np.uint8),
            f"confidence in per cent{suffix}",
        )

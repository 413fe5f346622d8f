from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path

import numpy as np

from acreage.accuracy.fields import Mapped, assess_fields
from acreage.arrays import Array
from acreage.cli.arguments import Many, OptionalIn, Out, Settings
from acreage.fields.truth import complete_area
from acreage.grid import Window
from acreage.io.atomic import write_json
from acreage.io.parts import Parts, write_part
from acreage.io.tiles import Mosaic
from acreage.labels.parcels import read_reference
from acreage.labels.store import Labels
from acreage.learning.card import ModelCard
from acreage.learning.prediction import decode
from acreage.mosaics.layout import Layout
from acreage.plan.settings import AssessFields


def main(
    settings: Settings,
    outlines: Many,
    probabilities: Many,
    out: Out,
    labels: OptionalIn = None,
    layout: OptionalIn = None,
    model: OptionalIn = None,
) -> None:
    """Outlines and probabilities come one a scored chain, then the final. The verdicts go beside
    `out`, as .parquet."""
    job, chains = AssessFields.load(settings), list(zip_longest(outlines, probabilities))
    if labels and job.chains:
        known = Labels(labels)
        parcels = known.parcels
        tests = [np.asarray(parcels["fold"] == known.test_fold(chain)) for chain in job.chains]
    else:
        parcels, chains = read_reference(job.drawn, job.region), chains[-1:]
        tests = [np.ones(len(parcels), bool)]
    maps = [
        Mapped(
            (part.geometry.to_numpy() for part in Parts(index)),
            tested,
            _boundary(layers) if layers else None,
        )
        for (index, layers), tested in zip(chains, tests, strict=False)
    ]
    seen = job.region.outline - Layout.load(layout).unseen if layout else job.region.outline
    scores, verdicts = assess_fields(
        parcels.geometry.to_numpy(),
        maps,
        complete_area(job.drawn, job.region),
        seen,
        Parts(outlines[-1]).grid,
        ModelCard.of(model).boundary_px if model else 1,
    )
    write_part(verdicts, out.with_suffix(".parquet"))
    write_json(out, scores)


def _boundary(index: Path) -> Callable[[Window], Array]:
    layers = Mosaic(index)
    return lambda window: decode(layers.read(["boundary"], window)[0])

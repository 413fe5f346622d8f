import json
from itertools import zip_longest
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import shapely

from acreage import __version__
from acreage.accuracy.areas import mapped_hectares
from acreage.accuracy.assessment import CropTally, field_scores
from acreage.cli.arguments import Many, OptionalIn, Out, Settings, report
from acreage.crops.classifier import Classifier
from acreage.crops.maps import CropMap
from acreage.fields.truth import complete_area
from acreage.imagery.coverage import describe_coverage
from acreage.imagery.scenes import SceneList
from acreage.io.atomic import atomic
from acreage.io.tiles import Mosaic
from acreage.labels.parcels import read_reference
from acreage.labels.store import Labels
from acreage.mosaics.layout import Layout
from acreage.plan.settings import Assess
from acreage.shelterbelts.summary import summarise_belts


def main(
    settings: Settings,
    scenes: Many,
    composites: Many,
    forests: Many,
    classes: Many,
    votes: Many,
    outlines: Many,
    layouts: Many,
    out: Out,
    labels: OptionalIn = None,
    belts: OptionalIn = None,
    belt_model: OptionalIn = None,
) -> None:
    """Scenes and composites come one a sensor. The rest come one a scored chain, then the final."""
    job, known = Assess.load(settings), Labels(labels) if labels else None
    notes = list(known.summary.notes) if known else []
    imagery, crops, fields = {}, None, None
    for listed, index in zip(scenes, composites, strict=True):
        found, sensor = SceneList.load(listed), index.parent.name
        imagery[sensor], gaps = describe_coverage(sensor, found, Mosaic(index), job.periods)
        report(gaps)
        notes += found.notes + gaps
    mosaics = dict(zip(job.mosaics, map(Layout.load, layouts), strict=True))
    notes += dict.fromkeys(note for layout in mosaics.values() for note in layout.notes)
    if known and forests:
        crops = _crops(job, known, forests, classes, votes)
        notes += crops.pop("notes")
    if job.region and (drawn := job.reference or job.field_labels):
        if known and not job.reference:
            parcels, chains = known.parcels, zip(job.chains, outlines, strict=False)
            tests = {
                index: np.asarray(parcels["fold"] == known.test_fold(c)) for c, index in chains
            }
        else:
            parcels = read_reference(drawn, job.region)
            tests = {outlines[-1]: np.ones(len(parcels), bool)}
        unseen = mosaics[job.field_mosaic].unseen if job.field_mosaic else shapely.Polygon()
        complete = complete_area(drawn, job.region)
        fields = field_scores(parcels.geometry.to_numpy(), tests, complete, job.region, unseen)
    shelterbelts = None
    if belts and job.region:
        unseen = mosaics[job.belt_mosaic].unseen if job.belt_mosaic else shapely.Polygon()
        seen = job.region.outline - unseen
        shelterbelts = summarise_belts(gpd.read_parquet(belts), seen, belt_model, job.belt_check)
    if job.tuned_on_test:
        notes.append("MRS was tuned on the very parcels that score it, so its scores flatter it.")
    accuracy = {
        "format_version": 1,
        "acreage_version": __version__,
        "simulated": job.simulated,
        "folds": known.summary.folds if known else None,
        "notes": notes,
        "crops": crops,
        "fields": fields,
        "shelterbelts": shelterbelts,
        "imagery": imagery,
        "mosaics": {name: layout.summary for name, layout in mosaics.items()},
    }
    with atomic(out) as draft:
        draft.write_text(json.dumps(accuracy, indent=1, ensure_ascii=False), encoding="utf-8")


def _crops(
    job: Assess, labels: Labels, forests: list[Path], classes: list[Path], votes: list[Path]
) -> dict[str, Any]:
    maps = [CropMap(*indexes) for indexes in zip_longest(classes, votes)]
    # A ready table is scored on its own rows, unless they all lie on the map.
    on_map = bool(maps) and (
        not labels.layers or labels.samples.intersects(maps[0].region.outline).all()
    )
    tally = CropTally(labels)
    for number, chain in enumerate(job.chains):
        if on_map:
            tally.add_map(chain, maps[number])
        else:
            tally.add_table(chain, Classifier.load(forests[number]))
    card = Classifier.load(forests[-1]).card
    return {
        "classes": card.classes,
        **tally.scores(),
        "area": mapped_hectares(maps[-1]) if maps else None,
        "selected_features": card.features,
        "forest": card.shape,
        **card.model_dump(include={"importances", "selection_curve", "grid_search", "notes"}),
    }

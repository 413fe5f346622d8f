import json

import geopandas as gpd
import numpy as np
import shapely

from acreage import __version__
from acreage.cli.arguments import Many, OptionalIn, Out, Settings, report
from acreage.imagery.coverage import describe_coverage
from acreage.imagery.scenes import SceneList
from acreage.io.atomic import write_json
from acreage.io.parts import Parts
from acreage.io.tiles import Mosaic
from acreage.labels.store import Labels
from acreage.mosaics.layout import Layout
from acreage.plan.settings import Assess
from acreage.shelterbelts.summary import summarise_belts
from acreage.shelterbelts.tracing import UNSEEN


def main(
    settings: Settings,
    scenes: Many,
    composites: Many,
    layouts: Many,
    out: Out,
    labels: OptionalIn = None,
    crops: OptionalIn = None,
    fields: OptionalIn = None,
    belts: OptionalIn = None,
    traces: OptionalIn = None,
    belt_model: OptionalIn = None,
) -> None:
    """Scenes and composites come one a sensor, and layouts one a mosaic."""
    job, summary = Assess.load(settings), Labels(labels).summary if labels else None
    notes, imagery, shelterbelts = list(summary.notes) if summary else [], {}, None
    for listed, index in zip(scenes, composites, strict=True):
        found, sensor = SceneList.load(listed), index.parent.name
        imagery[sensor], gaps = describe_coverage(sensor, found, Mosaic(index), job.periods)
        report(gaps)
        notes += found.notes + gaps
    mosaics = dict(zip(job.mosaics, map(Layout.load, layouts), strict=True))
    notes += dict.fromkeys(note for layout in mosaics.values() for note in layout.notes)
    crop_scores, field_scores = (
        json.loads(path.read_bytes()) if path else None for path in (crops, fields)
    )
    notes += crop_scores.pop("notes") if crop_scores else []
    if belts and traces and job.region:
        unseen = [part.geometry[part["kind"] == UNSEEN].to_numpy() for part in Parts(traces)]
        seen = job.region.outline - shapely.union_all(np.concatenate(unseen))
        shelterbelts = summarise_belts(gpd.read_parquet(belts), seen, belt_model, job.belt_check)
    if job.tuned_on_test:
        notes.append("MRS was tuned on the very parcels that score it, so its scores flatter it.")
    accuracy = {
        "format_version": 1,
        "acreage_version": __version__,
        "simulated": job.simulated,
        "folds": summary.folds if summary else None,
        "notes": notes,
        "crops": crop_scores,
        "fields": field_scores,
        "shelterbelts": shelterbelts,
        "imagery": imagery,
        "mosaics": {name: layout.summary for name, layout in mosaics.items()},
    }
    write_json(out, accuracy)

"""Opening every input before any job starts."""

from collections import Counter

from acreage.errors import InputError, Problems, some
from acreage.grid import Region
from acreage.plan import settings as s
from acreage.record import Record


def inspect(steps: dict[str, Record], region: Region | None) -> list[str]:
    """Describe the inputs of these steps, or raise one error with every problem."""
    problems, lines = Problems(), list[str]()
    for settings in steps.values():
        with problems.collected():
            lines += _inspect(settings, region)
    problems.raise_any()
    return lines


def _inspect(job: Record, region: Region | None) -> list[str]:
    notes: list[str] = []
    match job:
        case s.ListScenes():
            from acreage.imagery.local import find_scenes

            found = find_scenes([*job.optical, *job.radar], job.periods, job.region)
            counts = (f"  {period}: {len(found.passes(period))}" for period in job.periods)
            return [f"Sentinel-{2 if job.optical else 1} passes", *counts, *found.notes]
        case s.SplitLabels():
            from acreage.labels.prepare import prepare_labels

            summary, samples, parcels = prepare_labels(job)
            each = Counter(samples["crop"])
            notes = [f"  {name}: {each[crop]}" for crop, name in enumerate(summary.classes)]
            return [
                f"{len(parcels)} labelled parcels and {len(samples)} samples",
                *notes,
                *summary.notes,
            ]
        case s.TrainForest():
            from acreage.features.catalogue import wanted_features

            wanted_features(job.features.only)
        case s.PartitionParcels():
            from acreage.fields.parcels import read_parcels

            return [f"{len(read_parcels(job.parcels, job.tiling.region, notes))} parcels", *notes]
        case s.TrainFields() if region:
            from acreage.fields.truth import open_background

            open_background(job.labels, None, region)
        case s.FindPieces(cropland_mask=mask) if mask and region:
            from acreage.io.cover import open_cover

            cropland = open_cover(mask.path, mask.layer, mask.values, region.grid)
            if not any(cropland(window).any() for window in region.windows(1024)):
                remedy = f"Check its position, and `values` ({some(mask.values or [])})."
                raise InputError(mask.path, "shows no cropland in the region", remedy)
        case s.PredictFields(model=model) if model:
            from acreage.learning.card import ModelCard

            ModelCard.of(model).require_pixel_size(job.tiling.grid.pixel_size_m, model)
    return notes

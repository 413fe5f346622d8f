"""A rough cost for a run, from rates seen on one core of a server."""

from acreage.config import Config
from acreage.grid import Tiling
from acreage.plan.settings import Tiled, TrainBelts, TrainFields, TryModel
from acreage.record import Record

_SECONDS_A_JOB = 1.2
_FOREST_SECONDS = 90
_TRAINING_SECONDS = 22  # for a million pixels of chips, at width 32
_BYTES_A_LAYER = 1.4
# Seconds and layers written, for a million pixels. Composites' are for each month.
_RATES = {
    "composite_optical": (3, 10),
    "composite_radar": (0.3, 2),
    "paint_mosaic": (0.1, 4),
    "sample_features": (0.2, 0),
    "classify": (4, 2),
    "predict.fields": (4, 1),
    "find_pieces": (2, 0.2),
    "predict.belts": (4, 0.5),
    "trace_belts": (1, 0),
}


def estimate(config: Config, steps: dict[str, Record]) -> tuple[float, float]:
    """Core-minutes, and gigabytes written, without any downloads."""
    chains, season = 1 + (config.split.folds or 0), config.season
    months = ((season.end - season.start).days + 1) / 30 if season else 0
    runs = dict.fromkeys(
        ("train_fields", "classify", "predict.fields", "find_pieces"), chains + 0.0
    )
    runs |= dict.fromkeys(("composite_optical", "composite_radar"), months)
    runs["paint_mosaic"] = len(config.mosaics.windows) if config.mosaics else 0
    seconds, gigabytes = chains * _FOREST_SECONDS * bool(config.crops) + 0.0, 0.0
    for step, job in steps.items():
        if isinstance(job, TryModel) and config.comparison:
            seconds += (config.comparison.folds + 1) * _training_seconds(
                job, job.model.network.width
            )
        elif isinstance(job, TrainFields | TrainBelts):
            seconds += runs.get(step, 1) * _training_seconds(job, job.network.width)
        elif isinstance(job, Tiled) and step in _RATES:
            megapixels, (rate, layers) = runs.get(step, 1) * _megapixels(job.tiling), _RATES[step]
            seconds += megapixels * rate + len(job.tiling.tiles) * _SECONDS_A_JOB
            gigabytes += megapixels * layers * _BYTES_A_LAYER / 1000
    return seconds / 60, gigabytes


def _training_seconds(job: TrainFields | TrainBelts | TryModel, width: int) -> float:
    chips = job.training.steps * job.training.batch_size
    return float(chips * job.training.chip_px**2 / 1e6 * _TRAINING_SECONDS * (width / 32) ** 1.5)


def _megapixels(tiling: Tiling) -> float:
    return float(tiling.region.outline.area / tiling.grid.pixel_size_m**2 / 1e6)

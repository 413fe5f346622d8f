"""A rough cost for a run, from rates measured on one core (docs/performance.md)."""

from acreage.config import Config
from acreage.grid import Tiling

_SECONDS_A_JOB = 1.2
_JOBS_A_TILE = 7
# Seconds for a million pixels.
_OPTICAL_DAY = 0.1  # a pass every five days
_RADAR_DAY = 0.01
_CLASSIFY = 4.0
_PREDICT_AT_WIDTH_32 = 4.0
_TRAIN_AT_WIDTH_32 = 22.0
_FOREST_SECONDS = 240
_BYTES_A_LAYER = 1.4


def estimate(config: Config, tiling: Tiling | None) -> tuple[float, float]:
    """Core-minutes, and gigabytes written."""
    chains = 1 + (config.split.folds or 0)
    seconds, gigabytes = chains * _FOREST_SECONDS * bool(config.crops) + 0.0, 0.0
    if tiling and config.season:
        optical, radar = bool(config.sentinel2), bool(config.sentinel1)
        megapixels = tiling.region.outline.area / tiling.grid.pixel_size_m**2 / 1e6
        days = (config.season.end - config.season.start).days + 1
        rate = days * (optical * _OPTICAL_DAY + radar * _RADAR_DAY)
        rate += chains * _CLASSIFY * bool(config.crops)
        if (fields := config.fields) and not fields.parcels:
            training, size = fields.training, (fields.network.width / 32) ** 1.5
            rate += chains * _PREDICT_AT_WIDTH_32 * size
            seen = training.steps * training.batch_size * training.chip_px**2 / 1e6
            seconds += chains * seen * _TRAIN_AT_WIDTH_32 * size * bool(fields.labels)
        seconds += megapixels * rate + chains * len(tiling.tiles) * _JOBS_A_TILE * _SECONDS_A_JOB
        layers = len(config.season.divide()) * (10 * optical + 2 * radar) + 3 * chains
        gigabytes = megapixels * layers * _BYTES_A_LAYER / 1000
    return seconds / 60, gigabytes

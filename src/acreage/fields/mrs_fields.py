"""Fields from multiresolution segmentation, and the Bayesian tuning of its parameters."""

import numpy as np
from scipy import ndimage

from acreage.accuracy.segments import area_weighted_iou
from acreage.arrays import Array
from acreage.config.fields import Mrs
from acreage.fields.growth import grow_fields
from acreage.fields.mrs import MrsParameters, segment
from acreage.learning.blocks import EXTENT, INSTANCE, Block
from acreage.learning.image import has_data

DEFAULTS = MrsParameters(scale=60, shape=0.5, compactness=0.5)
_RANGES = {"scale": (10, 300), "shape": (0, 0.9), "compactness": (0, 1)}
_MASK_INSET_M = 5
# Scale is in the units of an 8-bit image, whatever the imagery's own.
_GAINS = {"8-bit": 255, "reflectance": 1000, "standardised": 40}


def mrs_fields(
    image: Array, units: str, cropland: Array, pixel_size_m: float, parameters: MrsParameters
) -> Array:
    """The mask is shrunk first, to part neighbours that a thin gap divides, and then given back."""
    known, inset = has_data(image), int(_MASK_INSET_M / pixel_size_m + 0.5)
    usable = (
        ndimage.binary_erosion(cropland, iterations=inset, border_value=1) if inset else cropland
    )
    numbers = segment(image * _GAINS[units], usable & known, parameters).astype(np.int32)
    return grow_fields(numbers, cropland & known, np.zeros(known.shape, np.float32), 2 * inset)


def tune(blocks: list[Block], units: str, settings: Mrs, seed: int) -> tuple[MrsParameters, float]:
    """The parameters with the best area-weighted IoU on the labelled fields, and that IoU."""
    import optuna

    fixed = settings.model_dump(include=set(_RANGES), exclude_none=True)

    def objective(trial: optuna.Trial) -> float:
        free = {
            key: trial.suggest_float(key, low, high, log=key == "scale")
            for key, (low, high) in _RANGES.items()
            if key not in fixed
        }
        parameters = MrsParameters(**free, **fixed)
        return area_weighted_iou(
            (
                segment(
                    image * _GAINS[units], has_data(image) & (targets[EXTENT] != 0), parameters
                ),
                targets[INSTANCE],
            )
            for image, targets in blocks
        )

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, n_trials=settings.trials if len(fixed) < len(_RANGES) else 1)
    return MrsParameters(**study.best_params, **fixed), study.best_value

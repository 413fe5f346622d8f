"""The masked median of 12 dates, each side starting from its own form of missing value."""

import bottleneck
import numpy as np

from acreage.imagery.reducers import masked_median

from rows.timing import publish, race

random = np.random.default_rng(0)
stack = random.integers(1, 10_000, (12, 2048, 2048), np.uint16)
stack[random.random(stack.shape) < 0.3] = 0
floats = np.where(stack == 0, np.nan, stack).astype(np.float32)
by_pixel = np.ascontiguousarray(floats.transpose(1, 2, 0))  # the peer's faster layout

expected = np.nan_to_num(np.ceil(bottleneck.nanmedian(by_pixel, axis=2)))
np.testing.assert_array_equal(masked_median(stack), expected)
publish(
    **race(lambda: bottleneck.nanmedian(by_pixel, axis=2), lambda: masked_median(stack), runs=5),
    peer="bottleneck nanmedian",
    work="12 random dates of 2048 x 2048, 30% masked",
)

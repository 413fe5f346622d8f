import warnings

import numpy as np
import pytest
from scipy import ndimage

from acreage.config.season import Season
from acreage.imagery.gaps import fill_gaps
from acreage.imagery.radar import lee_filter
from acreage.imagery.reducers import masked_mean, masked_median


@pytest.mark.parametrize("dates", [*range(1, 14), 31, 70])
def test_median_and_mean_agree_with_numpy(dates):
    random = np.random.default_rng(dates)
    stack = random.integers(1, 65536, (dates, 37, 41), np.uint16)
    stack[random.random(stack.shape) < random.random((37, 41))] = 0
    floats = np.where(stack == 0, np.nan, stack)
    with warnings.catch_warnings(action="ignore"):
        for ours, theirs in ((masked_median, np.nanmedian), (masked_mean, np.nanmean)):
            expected = np.nan_to_num(np.floor(theirs(floats, axis=0) + 0.5))
            np.testing.assert_array_equal(ours(stack), expected)


@pytest.mark.parametrize(
    ("series", "filled"),
    [
        ([100, 0, 0, 400, 0, 600], [100, 200, 300, 400, 500, 600]),
        ([0, 0, 300, 200, 0, 0], [300, 300, 300, 200, 200, 200]),
        ([100, 0, 0, 0, 500, 0], [100, 0, 0, 0, 500, 500]),
        ([0, 0, 0, 400, 0, 200], [0, 0, 0, 400, 300, 200]),
        ([0] * 6, [0] * 6),
    ],
)
def test_gaps_are_filled_up_to_the_limit(series, filled):
    periods = Season(start="2022-01-01", end="2022-03-01", periods="every 10 days").divide()
    values = np.uint16(series)[:, None]
    fill_gaps(values, periods, max_gap_days=20)
    assert values[:, 0].tolist() == filled


def test_the_lee_filter_follows_its_formula_and_keeps_an_edge():
    power = np.random.default_rng(0).gamma(4.4, 1 / 4.4, (64, 64)).astype(np.float32)
    power[:, 32:] *= 30
    filtered = lee_filter(power, np.full(power.shape, 4.4), 2)
    mean = ndimage.uniform_filter(power.astype(float), 5)
    variance = ndimage.uniform_filter(power.astype(float) ** 2, 5) - mean**2
    weight = ((1 - mean**2 / variance / 4.4) / (1 + 1 / 4.4)).clip(0)
    np.testing.assert_allclose(filtered, (mean + weight * (power - mean))[2:-2, 2:-2], rtol=1e-4)
    assert filtered[:, :25].std() < power[:, :27].std() / 2.5
    assert filtered[:, 29].mean() < 0.4 * mean[2:-2, 31].mean()

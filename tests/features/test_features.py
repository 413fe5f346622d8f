import numpy as np
import pytest
import spyndex
from skimage.feature import graycomatrix, graycoprops

from acreage.features.catalogue import available_features
from acreage.features.compute import compute_features
from acreage.features.indices import INDICES
from acreage.features.texture import DIRECTIONS, MISSING, halo, texture
from acreage.imagery.bands import OPTICAL, RADAR

SPYNDEX_BANDS = {
    "B": "B02",
    "G": "B03",
    "R": "B04",
    "RE1": "B05",
    "N": "B08",
    "S1": "B11",
    "S2": "B12",
}
SPYNDEX_NAMES = {"RVI": "SR", "NDRE": "NDREI"}


@pytest.mark.parametrize("index", INDICES)
def test_indices_agree_with_spyndex(index):
    random = np.random.default_rng(0)
    codes = {f"{band}_20220301": random.integers(200, 1200, 50, np.uint16) for band in OPTICAL}
    bands = {short: codes[f"{band}_20220301"] / 10_000 for short, band in SPYNDEX_BANDS.items()}
    constants = {"g": 2.5, "C1": 6, "C2": 7.5, "L": 1 if index == "EVI" else 0.5}
    expected = spyndex.computeIndex(SPYNDEX_NAMES.get(index, index), bands | constants)
    np.testing.assert_allclose(
        compute_features([f"{index}_20220301"], codes, {})[0], expected, atol=1e-5
    )


def test_no_data_is_no_value():
    codes = {"B08_1": np.uint16([3000, 0]), "B04_1": np.uint16([1000, 1000])}
    np.testing.assert_allclose(compute_features(["NDVI_1"], codes, {}), [[0.5, np.nan]], rtol=1e-6)


@pytest.mark.parametrize(("size", "levels"), [(3, 4), (5, 32), (15, 128)])
def test_texture_agrees_with_scikit_image(size, levels):
    random, edge = np.random.default_rng(size), halo(size)
    grey = random.integers(0, levels, (size + 7, size + 9), np.uint8)
    grey[:, : size + 1] = levels - 1
    grey[random.random(grey.shape) < 0.05] = MISSING
    measures = texture(grey, size, levels)
    for row, col in np.ndindex(measures.shape[1:]):
        if grey[row + edge, col + edge] == MISSING:
            assert np.isnan(measures[:, row, col]).all()
            continue
        matrix = 0
        for down, across in DIRECTIONS:
            # This patch holds just the pairs that start in the window.
            cols = slice(col + 1 + min(across, 0), col + 1 + size + max(across, 0))
            patch = grey[row + 1 : row + 1 + size + down, cols]
            pairs = graycomatrix(patch, [1], [np.arctan2(down, across)], 256, symmetric=True)
            matrix += pairs[:levels, :levels]
        expected = [
            graycoprops(matrix, name).item()
            for name in ("variance", "ASM", "entropy", "homogeneity")
        ]
        expected[2] /= np.log(2)
        np.testing.assert_allclose(measures[:, row, col], expected, rtol=1e-4, atol=1e-5)


def test_all_bands_give_28_features_a_period():
    layers = [f"{band}_{period}" for band in (*OPTICAL, *RADAR) for period in ("1", "2")]
    names, notes = available_features(layers, None, texture=True)
    assert (len(set(names)), notes) == (56, [])


def test_missing_bands_drop_their_features_and_say_so():
    layers = [f"{band}_1" for band in OPTICAL if band != "B11"]
    names, [note] = available_features(layers, None, texture=True)
    assert len(names) == 23
    assert note == "These features are left out (no B11, VH, VV): VV, VH, B11, NDBI, MNDWI."

"""From products on disk to stored composites."""

import shutil

import numpy as np
import pytest

from acreage.config.imagery import OpticalSource
from acreage.config.season import Season
from acreage.demo.formats import write_raster
from acreage.errors import InputError
from acreage.imagery.bands import OPTICAL
from acreage.imagery.local import find_scenes
from acreage.imagery.safe import parse_metadata

from builders import MARCH, SHARED, needs_shared, region
from scenes import GRID, backscatter, marked, optical, radar, safe

SPRING = Season(start="2022-03-01", end="2022-05-31").divide()


@pytest.mark.parametrize("baseline", [2.12, 5.09])
@pytest.mark.parametrize("zipped", [False, True])
def test_a_marked_pixel_keeps_its_place_and_reflectance(tmp_path, baseline, zipped):
    image = marked()
    product = safe(tmp_path, 5, image, baseline)
    if zipped:
        shutil.make_archive(product, "zip", tmp_path, product.name)
        shutil.rmtree(product)
    np.testing.assert_allclose(optical(tmp_path)["B04_20220301"], image)


@pytest.mark.parametrize(("statistic", "expected"), [("median", 0.2), ("mean", 0.3)])
def test_cloud_shadow_and_snow_are_left_out(tmp_path, statistic, expected):
    for day, value in enumerate([0.1, 0.2, 0.6], 1):
        safe(tmp_path, day, value)
    for day, kind in enumerate([3, 8, 9, 10, 11], 10):
        safe(tmp_path, day, 0.9, classes=kind)
    layers = optical(tmp_path, statistic=statistic)
    np.testing.assert_allclose(layers["B11_20220301"], expected)
    assert (layers["CLEAR_20220301"] == 3).all()
    assert (layers["SEEN"] == 8).all()


def test_copies_of_a_pass_count_once_and_the_newest_baseline_wins(tmp_path):
    classes = np.full((64, 64), 4)
    classes[:, :20], classes[:, 20:30] = 0, 9
    safe(tmp_path, 5, 0.1, baseline=3.01)
    safe(tmp_path, 5, 0.2, baseline=5.0, classes=classes, second=14)
    layers = optical(tmp_path)
    assert layers["B04_20220301"][0, [0, 25, 40]] == pytest.approx([0.1, 0, 0.2])
    assert layers["CLEAR_20220301"][0, [0, 25, 40]].tolist() == [1, 0, 1]


def test_an_empty_period_is_filled_but_counts_nothing(tmp_path):
    safe(tmp_path, 5, 0.1)
    safe(tmp_path, 5, 0.3, month=5)
    layers = optical(tmp_path, SPRING)
    np.testing.assert_allclose(layers["B08_20220401"], 0.2)
    assert not layers["CLEAR_20220401"].any()


@pytest.mark.parametrize(
    ("name", "values", "source"),
    [
        ("s2_20220305", np.uint16([300, 4000]), {}),
        ("s2_2022-03-05", np.float32([0.03, 0.4]), {}),
        ("S2A_20220305T030000_N0400", np.uint16([1300, 5000]), {}),
        ("S2A_20220305T030000_N0400_harmonised", np.uint16([300, 4000]), {}),
        ("s2_20220305", np.uint16([1300, 5000]), {"offset_dn": -1000}),
    ],
)
def test_geotiffs_in_any_units_give_one_reflectance(tmp_path, name, values, source):
    write_raster(
        tmp_path / f"{name}.tif", np.tile(values[:, None, None], (64, 64)), GRID, ["red", "B8"]
    )
    layers = optical(tmp_path, **source)
    assert [layers[f"{band}_20220301"][5, 5] for band in ("B04", "B08")] == pytest.approx(
        [0.03, 0.4]
    )


def test_a_geotiff_that_may_carry_the_offset_is_not_guessed(tmp_path):
    values = np.tile(np.uint16([1300, 5000])[:, None, None], (64, 64))
    write_raster(tmp_path / "s2_20220305.tif", values, GRID, ["B04", "B08"])
    with pytest.raises(InputError, match="offset_dn"):
        optical(tmp_path)
    # Beside enough scenes that plainly have none, it is haze.
    for day in (10, 15, 20):
        write_raster(tmp_path / f"s2_202203{day}.tif", values - 1000, GRID, ["B04", "B08"])
    np.testing.assert_allclose(optical(tmp_path)["B04_20220301"], 0.03)


def test_a_mask_in_a_file_of_its_own_is_applied(tmp_path):
    for name, value in (("20220305_B04", 500), ("clouds_20220305_SCL", 9), ("20220310_B04", 300)):
        write_raster(tmp_path / f"{name}.tif", np.full((1, 64, 64), value, np.uint16), GRID)
    np.testing.assert_allclose(optical(tmp_path)["B04_20220301"], 0.03)


def test_radar_is_averaged_as_power_whatever_its_units(tmp_path):
    backscatter(tmp_path, "20220302", -10)
    backscatter(tmp_path, "20220314", 0.01)
    np.testing.assert_allclose(radar(tmp_path)["VV_20220301"], 10 * np.log10(0.055), atol=0.01)


def test_no_step_where_an_orbit_ends(tmp_path):
    random = np.random.default_rng(0)
    ground = np.where(np.arange(64) % 16 < 8, 0.05, 0.2)[:, None]
    for day, gain, end in ((2, 1, 64), (8, 2, 40), (14, 1, 64), (20, 2, 40)):
        power = ground * gain * random.gamma(4.4, 1 / 4.4, (2, 64, 64))
        backscatter(tmp_path, f"202203{day:02}", np.where(np.arange(64) < end, power, np.nan))
    layers = radar(tmp_path, speckle_window_px=5)
    # A plain mean would step by 10·log10(1.5), which is 1.76 dB.
    assert abs(layers["VH_20220301"][:, :40].mean() - layers["VH_20220301"][:, 40:].mean()) < 0.25
    assert layers["CLEAR_20220301"][0, [0, 63]].tolist() == [4, 2]


def test_uncalibrated_radar_is_refused(tmp_path):
    backscatter(tmp_path, "20220302", 180)
    with pytest.raises(InputError, match="neither dB nor linear"):
        radar(tmp_path)


@pytest.mark.parametrize("kind", ["jp2", "zip", "tif"])
def test_a_truncated_scene_is_named_before_it_is_used(tmp_path, kind):
    noise = np.random.default_rng(0).uniform(0.01, 0.4, (10, 64, 64))
    if kind == "tif":
        write_raster(tmp_path / "20220305.tif", noise, GRID, OPTICAL, driver="COG")
    elif (product := safe(tmp_path, 5, noise)) and kind == "zip":
        shutil.make_archive(product, "zip", tmp_path, product.name)
    file = max(tmp_path.rglob(f"*.{kind}"), key=lambda path: path.stat().st_size)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match=file.name):
        find_scenes([OpticalSource(path=tmp_path)], [MARCH], region(GRID))


@needs_shared
def test_real_metadata_of_four_baselines():
    files = (SHARED / "product-metadata/s2-safe").glob("*/MTD_MSIL2A.xml")
    parsed = [parse_metadata(file.read_bytes()) for file in files]
    offsets = {metadata.baseline: set(metadata.offsets_dn.values()) for metadata in parsed}
    assert offsets == {2.12: {0}, 2.14: {0}, 4.0: {-1000}, 5.09: {-1000}}

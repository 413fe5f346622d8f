"""What users have already: stacks from Earth Engine, files from openEO, and raw products."""

import shutil

import numpy as np
import pytest
import rasterio
from rasterio.warp import transform_bounds

from acreage.config.imagery import OpticalSource
from acreage.config.season import Season
from acreage.demo.formats import write_raster
from acreage.errors import InputError
from acreage.grid import Grid
from acreage.imagery.local import find_scenes

from builders import MARCH, SHARED, needs_shared, region
from scenes import GRID, optical, radar, safe

SPRING = Season(start="2022-03-01", end="2022-05-31").divide()
EXPORTS = SHARED / "exports-unlabelled"
DAYS = ["2022-03-10", "2022-04-10", "2022-05-10"]
NUMBERED = "B4 B8 B4_1 B8_1 B4_2 B8_2"


def stack(folder, name, layers):
    values = np.float32([300, 3000, 400, 4000, 500, 5000])[:, None, None]
    write_raster(folder / f"{name}.tif", np.tile(values, (64, 64)), GRID, layers.split())


@pytest.mark.parametrize(
    ("name", "layers", "source"),
    [
        ("stack", " ".join(f"{band}_{day}" for day in DAYS for band in ("B4", "B8")), {}),
        (
            "made_20230115",
            " ".join(f"{d}T030000_T50SKD_{b}" for d in DAYS for b in ("B4", "B8")),
            {},
        ),
        ("s2_2022-03-01_2022-05-31", NUMBERED, {}),
        ("s2_2022-03-01_2022-06-01", "0_B4 0_B8 1_B4 1_B8 2_B4 2_B8", {}),
        ("stack", NUMBERED, {"dates": DAYS}),
        ("stack", "", {"dates": DAYS, "bands": ["red", "nir"]}),
    ],
)
def test_a_stack_gives_each_layer_its_date(tmp_path, name, layers, source):
    stack(tmp_path, name, layers)
    composite = optical(tmp_path, SPRING, **source)
    found = [
        composite[f"{band}_{period.label}"][0, 0] for period in SPRING for band in ("B04", "B08")
    ]
    assert found == pytest.approx([0.03, 0.3, 0.04, 0.4, 0.05, 0.5])


@pytest.mark.parametrize(
    ("name", "layers", "message"),
    [
        ("s2_20220301", NUMBERED, "stacks 3 dates.*`dates`"),
        ("s2_2022-03-01_2022-05-31", "B4_p25 B8_p25 B4_p50 B8_p50 B4_p75 B8_p75", "not clear"),
        ("s2_2022-03-01_2022-05-31", "B4 B8 B4_1 B8_1 B4_2 slope", "not clear"),
    ],
)
def test_dates_are_not_guessed(tmp_path, name, layers, message):
    stack(tmp_path, name, layers)
    with pytest.raises(InputError, match=message):
        optical(tmp_path, SPRING)


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("name", "read", "message"),
    [
        ("S2A_MSIL1C_20220305T030541_N0400_R075_T50SKD_20220305T050000", optical, "L1C.*Sen2Cor"),
        ("S1A_IW_GRDH_1SDV_20220305T102953_20220305T103018_042156_0503F3_6FF8", radar, "GRD.*HyP3"),
    ],
)
def test_raw_products_are_recognised(tmp_path, name, read, message, zipped):
    product = tmp_path / f"{name}.SAFE"
    write_raster(product / "measurement/s1a-iw-grd-vv-20220305.tiff", np.ones((1, 8, 8)), GRID)
    (product / "manifest.safe").touch()
    if zipped:
        shutil.make_archive(tmp_path / name, "zip", tmp_path, product.name)
        shutil.rmtree(product)
    with pytest.raises(InputError, match=message):
        read(tmp_path)


def test_l1c_is_never_mixed_with_surface_reflectance(tmp_path):
    safe(tmp_path, 5, 0.05)
    (tmp_path / "S2A_MSIL1C_20220305T030541.zip").touch()
    found = find_scenes([OpticalSource(path=tmp_path)], [MARCH], region(GRID))
    assert len(found.scenes) == 1
    assert "L1C products" in found.notes[0]
    stack(tmp_path, "20220310", "B2 B3 B4 B8 B10 B11")
    with pytest.raises(InputError, match="B10"):
        optical(tmp_path)


def grid_of(path, crs=None):
    with rasterio.open(path) as raster:
        crs = crs or raster.crs.to_string()
        return Grid.covering(
            transform_bounds(raster.crs, crs, *raster.bounds), crs, 10
        ), raster.read()


@needs_shared
def test_a_real_earth_engine_stack(tmp_path):
    (path,) = (EXPORTS / "gee").iterdir()
    on, values = grid_of(path, "EPSG:32631")
    year = Season(start="2019-02-06", end="2020-01-31", periods="every 30 days").divide()
    s2, s1 = (read(tmp_path, year, on=on, path=path) for read in (optical, radar))
    for step, period in enumerate(year):  # each has 17 layers, from VV, VH, B1
        red, vh = s2[f"B04_{period.label}"], s1[f"VH_{period.label}"]
        assert np.median(red[red > 0]) == pytest.approx(
            np.median(values[17 * step + 5]) / 1e4, 0.03
        )
        assert np.median(vh[vh > -99]) == pytest.approx(np.median(values[17 * step + 1]), abs=0.3)


@needs_shared
def test_a_real_openeo_netcdf(tmp_path):
    path = EXPORTS / "openeo/worldcereal_preprocessed_inputs.nc"
    (on, red), (_, vv) = (
        grid_of(f"NETCDF:{path}:{name}") for name in ("S2-L2A-B04", "S1-SIGMA0-VV")
    )
    year = Season(start="2020-11-01", end="2021-10-31").divide()
    s2, s1 = (read(tmp_path, year, on=on, path=path) for read in (optical, radar))
    assert (red == 65535).any()
    for month, period in enumerate(year):
        seen = red[month] != 65535
        np.testing.assert_array_equal(s2[f"CLEAR_{period.label}"], seen)
        seen &= red[month] > 0
        np.testing.assert_allclose(s2[f"B04_{period.label}"][seen], red[month][seen] / 1e4)
        np.testing.assert_allclose(
            s1[f"VV_{period.label}"], 20 * np.log10(1.0 * vv[month]) - 83, atol=0.01
        )


@needs_shared
def test_real_openeo_geotiffs(tmp_path):
    folder = EXPORTS / "openeo"
    on, values = grid_of(next(folder.glob("s2*/*03-11_*")))
    orbits = [grid_of(path)[1] for path in folder.glob("s1*/*03-11_*")]
    weeks = Season(start="2024-03-04", end="2024-03-17", periods="every 7 days").divide()
    s2, s1 = (read(tmp_path, weeks, on=on, path=folder) for read in (optical, radar))
    seen = values[2] != 65535
    np.testing.assert_array_equal(s2["CLEAR_20240311"], seen)
    np.testing.assert_allclose(s2["B04_20240311"][seen], values[2][seen] / 1e4)
    np.testing.assert_allclose(s1["VV_20240311"], 10 * np.log10(np.mean(orbits, 0)[0]), atol=0.01)

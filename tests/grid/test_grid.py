import geopandas as gpd
import numpy as np
import pyproj
import pytest
import shapely

from acreage.config import GridChoice
from acreage.config.base import Area
from acreage.errors import InputError
from acreage.grid import Grid, Region, Tiling
from acreage.grid.locate import locate
from acreage.grid.measure import true_area_m2, true_perimeter_m

from builders import CRS, grid


def test_the_grid_snaps_outwards_to_whole_pixels():
    snapped = Grid.covering((103, 207, 131, 240), CRS, 10)
    assert snapped.bounds(snapped.window) == (100, 200, 140, 240)
    assert Grid.covering((2.4, 2.4, 5.6, 5.6), CRS, 0.8).window.shape == (4, 4)


@pytest.mark.parametrize(
    ("box", "crs"),
    [((114.3, 34.6, 114.4, 34.7), "EPSG:32650"), ((-47, -13, -46.9, -12.9), "EPSG:32723")],
)
def test_the_utm_zone_is_chosen(box, crs):
    assert locate(box, "EPSG:4326", None, 10).grid.crs == crs


def test_a_region_file_and_a_given_crs(tmp_path):
    gpd.GeoSeries([shapely.box(3.3, 43.6, 3.31, 43.61)], crs=4326).to_file(tmp_path / "r.geojson")
    region = locate(Area(path=tmp_path / "r.geojson"), "EPSG:4326", "EPSG:2154", 10)
    centre = pyproj.Transformer.from_crs(4326, 2154, always_xy=True).transform(3.305, 43.605)
    assert region.grid.crs == "EPSG:2154"
    assert region.outline.centroid.coords[0] == pytest.approx(centre, abs=0.5)


@pytest.mark.parametrize(
    ("box", "crs", "message"),
    [
        ((270_000, 3_830_000, 280_000, 3_840_000), None, "region_crs"),
        ((34.6, 114.3, 34.7, 114.4), None, "not in longitude and latitude"),
        ((115, 34, 114, 35), None, "empty box"),
        ((70, 10, 140, 55), None, "km across"),
        ((114, 34, 115, 35), "EPSG:4326", "not in metres"),
        ((114, 34, 115, 35), "UTM50", "not a known CRS"),
    ],
)
def test_bad_regions(box, crs, message):
    with pytest.raises(InputError, match=message):
        locate(box, "EPSG:4326", crs, 10)


def test_tiles_outside_the_outline_do_not_exist():
    on = grid(96)
    triangle = on.from_pixels(shapely.Polygon([(0, 0), (90, 0), (0, 90)]))
    tiling = Tiling(region=Region(grid=on, outline_wkb=triangle.wkb_hex), tile_size_px=32)
    assert tiling.tiles == ["r0c0", "r0c1", "r0c2", "r1c0", "r1c1", "r2c0"]


def test_default_tiles_keep_a_province_to_hundreds():
    henan = locate((110.4, 31.4, 116.6, 36.4), "EPSG:4326", None, 10)
    assert len(Tiling(region=henan, tile_size_px=GridChoice().tile_size_px).tiles) < 1000


def test_sizes_are_true_even_in_web_mercator():
    ring = shapely.box(10, 60, 10.01, 60.01) - shapely.box(10.002, 60.002, 10.004, 60.004)
    mercator = gpd.GeoSeries([ring], crs=4326).to_crs(3857).to_numpy()
    geod = pyproj.Geod(ellps="WGS84")
    area, _ = geod.geometry_area_perimeter(shapely.orient_polygons(ring))
    assert true_area_m2(mercator, "EPSG:3857") == pytest.approx([area], rel=1e-5)
    length = geod.geometry_length(ring.boundary)
    np.testing.assert_allclose(true_perimeter_m(mercator, "EPSG:3857"), [length], rtol=1e-6)


def test_a_tile_without_fields_measures_in_floats_too():
    """The first tile fixes a GeoPackage's column types."""
    assert true_perimeter_m(np.empty(0, object), "EPSG:32650").dtype == float

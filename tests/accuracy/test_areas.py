import json

import geopandas as gpd
import numpy as np
import pytest
import shapely
from scipy import ndimage

from acreage.accuracy.class_maps import ClassMap
from acreage.accuracy.estimation import estimate
from acreage.accuracy.sampling import draw_sample
from acreage.cli import draw_sample as draw_sample_command
from acreage.cli import score_crops
from acreage.demo.formats import write_raster
from acreage.errors import InputError

from builders import grid, region, shapes


def test_the_example_of_olofsson_and_others():
    counts = np.array([[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]])
    mapped, reference = np.divmod(np.repeat(np.arange(16), counts.ravel()), 4)
    hectares = 0.09 * np.array([200_000, 150_000, 3_200_000, 6_450_000])
    found = estimate(mapped, hectares[mapped], mapped, reference, range(4))

    def pairs(measure):
        return np.array(
            [
                [own[measure][key] for key in ("estimate", "margin")]
                for own in found["classes"].values()
            ]
        )

    areas = [[21_158, 6158], [11_686, 3756], [285_770, 15_510], [581_386, 16_282]]
    users = [[0.88, 0.074], [0.7333, 0.1008], [0.9273, 0.0397], [0.9631, 0.0205]]
    producers = [[0.7487, 0.2133], [0.8472, 0.2544], [0.9345, 0.0343], [0.9616, 0.0184]]
    np.testing.assert_allclose(pairs("area_ha"), areas, atol=0.6)
    np.testing.assert_allclose(pairs("users_accuracy"), users, atol=6e-5)
    np.testing.assert_allclose(pairs("producers_accuracy"), producers, atol=6e-5)
    assert [found["overall_accuracy"][key] for key in ("estimate", "margin")] == pytest.approx(
        [0.9465, 0.0185], abs=6e-5
    )


GRID, RANDOM = grid(200), np.random.default_rng(0)
TRUTH = 1 + np.digitize(
    ndimage.gaussian_filter(RANDOM.normal(size=(200, 200)), 3), [-0.02, 0.08]
).astype(np.uint8)
MAPPED = np.where(
    RANDOM.random(TRUTH.shape) < 0.75, TRUTH, RANDOM.integers(1, 4, TRUTH.shape)
).astype(np.uint8)


def truth_at(sample):
    cols, rows = shapely.get_coordinates(GRID.to_pixels(sample.geometry.to_numpy())).astype(int).T
    return TRUTH[rows, cols]


def test_the_interval_covers_the_true_area_95_times_in_100():
    classes, covered = (
        ClassMap(region(GRID), [1, 2, 3], lambda w: MAPPED[w.within(GRID.window)]),
        [],
    )
    for seed in range(400):
        sample = draw_sample(classes, 450, 100, seed)
        strata = sample["stratum"].to_numpy()
        found = estimate(
            strata, sample["stratum_ha"].to_numpy(), strata, truth_at(sample), [1, 2, 3]
        )
        for code, own in found["classes"].items():
            low, high = own["area_ha"]["interval"]
            covered.append(low < (code == TRUTH).mean() * found["total_ha"] < high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


@pytest.fixture
def labelled(tmp_path):
    """Another tool's map, in which 0 is a class, and a sample drawn from it."""
    values = MAPPED - 1
    values[:10] = 255
    write_raster(tmp_path / "map.tif", values[None], GRID, nodata=255)
    draw_sample_command.main(tmp_path / "map.tif", tmp_path / "s.gpkg")
    sample = gpd.read_file(tmp_path / "s.gpkg")
    return sample.assign(reference=(truth_at(sample) - 1).astype(str))


def scored(folder, sample=None, **options):
    if sample is not None:
        sample.to_file(path := folder / "labelled.gpkg")
        options["area_sample"] = path
    score_crops.main(folder / "map.tif", folder, **options)
    return json.loads((folder / "crops.json").read_text())


def test_a_sample_keeps_its_weights_when_the_map_changes(labelled, tmp_path):
    before = scored(tmp_path, labelled)["adjusted"]
    write_raster(tmp_path / "map.tif", TRUTH[None] - 1, GRID)
    after = scored(tmp_path, labelled)["adjusted"]
    assert before["overall_accuracy"]["estimate"] == pytest.approx(5 / 6, abs=0.04)
    assert after["overall_accuracy"]["estimate"] == pytest.approx(1)
    assert after["classes"]["0"]["area_ha"] == before["classes"]["0"]["area_ha"]
    for kind in ("gpx", "kml"):
        points = gpd.read_file(tmp_path / f"s.{kind}", layer=0).to_crs(labelled.crs)
        assert points.distance(labelled).max() < 0.01
    with pytest.raises(InputError, match="may hold your labels"):
        draw_sample_command.main(tmp_path / "map.tif", tmp_path / "s.gpkg")


def test_only_a_probability_sample_gives_intervals(labelled, tmp_path):
    for spoilt in (
        labelled[1:],
        labelled[labelled["stratum"] != 2],
        labelled.assign(geometry=labelled.translate(30)),
        labelled[["reference", "geometry"]],
    ):
        with pytest.raises(InputError, match=r"added, deleted or moved|probability sample"):
            scored(tmp_path, spoilt)
    half = scored(tmp_path, labelled.assign(reference=labelled["reference"][::2]))
    assert (half["adjusted"], "no label" in half["notes"][-1]) == (None, True)


def test_a_sample_of_another_region_is_refused(labelled, tmp_path):
    write_raster(tmp_path / "map.tif", TRUTH[None, :100], GRID)
    with pytest.raises(InputError, match="outside the region"):
        scored(tmp_path, labelled)


def test_a_sample_without_errors_gives_no_interval():
    crop = np.arange(20) % 2
    found = estimate(crop, np.full(20, 50.0), crop, crop, [0, 1])["classes"][0]["area_ha"]
    assert found == {"estimate": pytest.approx(50), "margin": None, "interval": None}


def test_units_add_up_to_the_region_on_the_ellipsoid(labelled, tmp_path):
    parts = shapely.box([0, 90, 0], [0, 0, 150], [100, 200, 50], [150, 150, 200])
    shapes(*parts, name=["西", "East", "西"]).to_file(tmp_path / "units.gpkg")
    labelled.rename(columns={"reference": "crop"}).replace({"crop": {"2": "rice"}}).to_file(
        tmp_path / "points.gpkg"
    )
    found = scored(tmp_path, units=tmp_path / "units.gpkg", samples=tmp_path / "points.gpkg")
    by_unit = gpd.pd.DataFrame(found["area_by_unit"]).groupby("unit")["pixel_ha"].sum()
    # UTM enlarges lengths by 1.000252 here, 229 km from its meridian.
    assert by_unit.to_dict() == pytest.approx(
        {"西": 160 / 1.000496, "East": 165 / 1.000496, "(in no unit)": 75 / 1.000496}, abs=0.004
    )
    assert found["area"][-1]["pixel_ha"] == pytest.approx(20, abs=0.02)
    assert found["pixel"]["classes"]["rice"]["producers_accuracy"] == 0

"""The whole chain from a catalogue on loopback that serves six real Earth Search items."""

import json
import shutil

import geopandas as gpd
import numpy as np
import rasterio
import shapely
import xarray

from acreage.composites import open_composites

from builders import SHARED, Project, needs_shared
from catalogue import SECRET, Catalogue

ITEMS = SHARED / "earth-search-cogs-2023"
BOX = [540_000, 5_076_000, 576_000, 5_112_000]  # across the overlap of two tiles
# Pixel centres that only the southern tile has.
SPOTS = np.add(BOX[:2], 30) + 60 * np.random.default_rng(0).integers(0, (600, 200), (2000, 2))
FAULTS = [
    ("POST /search", [429, "serve", 503, "drop"]),
    ("GET .*TWL_20230815.*/B04.tif$", ["serve", "drop", 503]),
    ("GET .*TWM_20230815.*/B08.tif", [429]),
]


def real_catalogue(folder):
    catalogue = Catalogue(folder)
    shutil.copytree(ITEMS, folder / "signed")
    for file in ITEMS.glob("*/*.json"):
        item = json.loads(file.read_text())
        item["assets"] = {
            key: asset | {"href": f"{{root}}/signed/{item['id']}/{asset['href']}?{{token}}"}
            for key, asset in item["assets"].items()
            if "/" not in asset["href"]  # the rest are not here
        }
        catalogue.add(item)
    return catalogue


def clear_day(band):
    """At SPOTS on 15 August."""
    with rasterio.open(ITEMS / f"S2A_33TWL_20230815_0_L2A/{band}.tif") as raster:
        return np.concatenate([*raster.sample(SPOTS)])


def write_samples(path):
    """Plants or not, by the scene's own classification: enough to carry the chain."""
    crop = np.where(clear_day("SCL") == 4, "plants", "other")
    gpd.GeoDataFrame({"crop": crop}, geometry=shapely.points(SPOTS), crs=32633).to_file(path)


@needs_shared
def test_fetch_then_map_offline(tmp_path):
    catalogue = real_catalogue(tmp_path / "server")
    write_samples(tmp_path / "samples.gpkg")
    config = {
        "results": "out",
        "region": BOX,
        "region_crs": "EPSG:32633",
        "grid": {"pixel_size_m": 60},
        "season": {"start": "2023-08-08", "end": "2023-08-19", "periods": "every 4 days"},
        "crops": {
            "samples": "samples.gpkg",
            "selection": {"enabled": False},
            "forest": {"trees": 20, "features_per_split": "sqrt", "min_leaf_samples": 1},
        },
    }
    project = Project(tmp_path, config)
    with catalogue.serving(FAULTS, token_uses=5) as address:
        config["sentinel2"] = {"stac": "earth-search", "address": address}
        assert set(project.run("fetch")) == {"search_scenes", "fetch_scenes", "fetch"}
    assert {entry["status"] for entry in catalogue.log()} >= {403, 429, 503}
    copies = sorted(project.results.glob("work/downloads/optical/*/*.tif"))
    assert len(copies) >= 20
    for path in copies:
        original = ITEMS / path.parent.name.partition("-")[0] / path.name
        with rasterio.open(path) as copy, rasterio.open(original) as source:
            window = source.window(*copy.bounds).round_offsets().round_lengths()
            np.testing.assert_array_equal(copy.read(), source.read(window=window))

    assert not {"search_scenes", "fetch_scenes"} & set(project.run())
    accuracy = json.loads((project.results / "accuracy.json").read_text())
    assert [period["passes"] for period in accuracy["imagery"]["optical"]] == [1, 1, 1]
    assert accuracy["crops"]["pixel"]["kappa"] > 0.4
    red = open_composites(project.results).sel(band="B04", time="2023-08-12")
    x, y = (xarray.DataArray(values) for values in SPOTS[clear_day("SCL") == 4].T)
    expected = clear_day("B04")[clear_day("SCL") == 4] / 1e4
    np.testing.assert_allclose(red.sel(x=x, y=y)[expected > 0], expected[expected > 0], atol=1e-6)
    files = [path for path in tmp_path.glob("[o.]*/**/*") if path.is_file()]
    assert not any(SECRET.encode() in path.read_bytes() for path in files)

    config["fetch"] = {"connections": 2}
    assert not project.would_run()
    shutil.rmtree(project.results / "work/downloads")
    assert not project.would_run()
    config["composites"] = {"max_gap_days": 5}
    assert "fetch_scenes" in project.would_run()
    shutil.rmtree(project.results / "work/settings")
    assert "search_scenes" not in project.would_run()
    shutil.rmtree(project.results / "scenes")
    assert {"search_scenes", "composite_optical"} <= project.would_run()

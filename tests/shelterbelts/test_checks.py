import geopandas as gpd
import numpy as np
import pytest
import shapely

from acreage.cli import draw_belt_check
from acreage.errors import InputError
from acreage.shelterbelts import checks

from builders import CRS

RANDOM = np.random.default_rng(0)
STARTS = RANDOM.uniform(0, 9600, (900, 2))
LINES = shapely.linestrings(np.stack([STARTS, STARTS + RANDOM.uniform(0, 400, (900, 2))], 1))
TRUE, MAPPED = LINES[:800], LINES[200:]  # 200 are missed, and 100 false


@pytest.fixture
def results(tmp_path):
    lines = gpd.GeoDataFrame({"id": np.arange(200, 900)}, geometry=MAPPED, crs=CRS)
    lines.to_file(tmp_path / "map.gpkg", layer="shelterbelt_lines")
    gpd.GeoSeries([shapely.box(0, 0, 10_000, 10_000)], crs=CRS).to_file(
        tmp_path / "map.gpkg", layer="region"
    )
    return tmp_path


def mark(path, checked):
    nearest, cells = (gpd.read_file(path, layer=name) for name in ("nearest_belts", "cells"))
    nearest.assign(is_belt=nearest["id"] < 800).to_file(path, layer="nearest_belts")
    cells.assign(checked=checked).to_file(path, layer="cells")
    gpd.GeoSeries(TRUE, crs=CRS).to_file(path, layer="belts_in_cells")


def test_marks_give_the_paper_s_accuracy_and_an_adjusted_length(results):
    draw_belt_check.main(results, path := results / "check.gpkg", cells=150)
    assert checks.read_check(path) == {"nearest_belts": None, "cells": None}
    mark(path, np.arange(150) < 140)
    found = checks.read_check(path)
    low, high = found["nearest_belts"]["interval"]
    assert low < 6 / 7 < high < low + 0.1
    low, high = found["cells"]["interval"]
    assert found["cells"]["n"] == 140
    assert low < shapely.length(TRUE).sum() / 1000 < high < 1.25 * low
    with pytest.raises(InputError, match="may hold your marks"):
        draw_belt_check.main(results, path)


def test_chosen_cells_are_no_sample(results):
    draw_belt_check.main(results, path := results / "check.gpkg", cells=10)
    mark(path, np.arange(10) % 2 == 0)
    with pytest.raises(InputError, match="no random sample"):
        checks.read_check(path)

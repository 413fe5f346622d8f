import shutil

import numpy as np
import rasterio.shutil

from acreage.demo.formats import write_raster
from acreage.plan import fingerprint
from acreage.plan.fingerprint import listing

from builders import grid


def test_a_step_follows_the_code_it_imports_and_no_other(tmp_path, monkeypatch):
    shutil.copytree(
        fingerprint._PACKAGE, tmp_path / "acreage", ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(fingerprint, "_PACKAGE", tmp_path / "acreage")

    def versions(appended):
        with (tmp_path / "acreage/imagery/reducers.py").open("a") as file:
            file.write(appended)
        fingerprint._parse.cache_clear()
        return [fingerprint.code_version(f"acreage.cli.{s}") for s in ("composite_optical", "vote")]

    composite, vote = versions("")
    assert versions("\n# a comment\n") == [composite, vote]
    after = versions("_BLOCK = 512\n")
    fingerprint._parse.cache_clear()
    assert after[0] != composite
    assert after[1] == vote


def test_the_files_behind_a_virtual_raster_are_listed(tmp_path):
    write_raster(tmp_path / "a.tif", np.ones((1, 4, 4)), grid())
    rasterio.shutil.copy(tmp_path / "a.tif", tmp_path / "dem.vrt", driver="VRT")
    assert str(tmp_path / "a.tif") in [name for name, _, _ in listing(tmp_path / "dem.vrt")]

"""Gaofen's files, metadata and radiometry."""

import io
import json
import shutil
import tarfile
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pytest

from acreage.config.mosaics import Correction
from acreage.demo.deliveries import Planned
from acreage.demo.gaofen import metadata_xml
from acreage.errors import InputError
from acreage.mosaics import sixs
from acreage.mosaics.archives import unpack
from acreage.mosaics.calibration import calibration, radiometry
from acreage.mosaics.clouds import find_clouds
from acreage.mosaics.deliveries import gaofen_in, gaofen_under
from acreage.mosaics.gaofen import product_files, read_metadata
from acreage.mosaics.terrain import geoid_height_m

from builders import SHARED, needs_shared

REAL = SHARED / "gaofen2-l1a-metadata"
STEM = "GF2_PMS1_E114.5_N34.6_20220405_L1A0006392817"
SIX = [f"{STEM}-{part}.{kind}" for part in ("MSS1", "PAN1") for kind in ("tiff", "xml", "rpb")]


@pytest.fixture
def metadata(tmp_path):
    (tmp_path / "a.xml").write_text(
        metadata_xml(Planned("GF2_PMS1", date(2018, 4, 4), 114.5, 34.6))
    )
    return read_metadata(tmp_path / "a.xml")._replace(gains=[])


@needs_shared
@pytest.mark.parametrize(
    ("day", "utc", "roll"),
    [
        ("20200510", (2020, 5, 10, 17), 15.0),
        ("20230213", (2023, 2, 13, 14), 9.0),
        ("20181002", (2018, 10, 2, 2), 0),
    ],
)
def test_real_metadata(day, utc, roll):
    (path,) = REAL.glob(f"*/*{day}*-MSS?.xml")
    found = read_metadata(path)
    assert found.time.replace(minute=0, second=0) == datetime(*utc)
    assert found.sun_zenith == pytest.approx(found.stated_sun_zenith, abs=0.05)
    assert found.view_zenith == pytest.approx(roll, abs=2)


@needs_shared
def test_real_listings_are_three_products_whatever_else_lies_there():
    names = [
        line.split()[-1]
        for line in (REAL / "original_file_listing.txt").read_text().splitlines()
        if "/" in line
    ]
    assert [len(delivery.files) for delivery in gaofen_in(map(Path, names))] == [6, 6, 6]


def test_a_time_in_utc_is_understood_too(tmp_path):
    xml = metadata_xml(Planned("GF6_PMS", date(2021, 7, 1), 81.3, 40.5))
    (tmp_path / "a.xml").write_text(xml.replace(" 13:34:", " 05:34:"))
    assert " 13:34:" in xml
    assert read_metadata(tmp_path / "a.xml").time.hour == 5


def test_the_table_agrees_with_direct_runs_of_6s_between_its_nodes():
    runs = json.loads(Path(__file__).with_name("direct_sixs_runs.json").read_text())
    errors = []
    for run in runs:
        path, transmittance, albedo = sixs.coefficients(
            run["satellite"], sixs.Conditions(*run["at"])
        )
        linear = (run["top"] - path) / transmittance
        errors.append(linear / (1 + albedo * linear) - run["ground"])
    assert len(errors) == 40
    assert np.abs(errors).max() < 0.005


def test_top_of_atmosphere_by_hand(metadata):
    # On 4 April the sun is 1 AU away: π × 0.1356 × 500 / (1941.76 × cos 60°).
    found = radiometry(
        metadata._replace(sun_zenith=60), Correction(method="top_of_atmosphere"), 0, None
    )
    assert found.apply(np.full((4, 1, 1), 500))[0, 0, 0] == pytest.approx(0.21939, abs=2e-4)


def test_the_darkest_ground_becomes_one_per_cent(metadata):
    darkest = np.array([300, 180, 110, 500])  # no water, so the infrared is not dark
    found = radiometry(metadata, Correction(method="dark_object"), 0, darkest)
    reflectance = found.apply(darkest[:, None, None])[:, 0, 0]
    assert reflectance[:3] == pytest.approx(0.01, abs=1e-6)
    assert reflectance[3] > 0.2


def test_gains_come_from_the_user_the_product_or_the_table(metadata, tmp_path):
    assert calibration(metadata, None)[0].tolist() == [0.1356, 0.1736, 0.1644, 0.1788]
    assert calibration(metadata._replace(time=datetime(2014, 9, 1)), None)[1][0] == -0.8765
    later = metadata._replace(time=datetime(2031, 5, 1))
    with pytest.raises(InputError, match=r"no gains for 2031.*mosaics\.correction\.gains"):
        calibration(later, None)
    later = later._replace(gains=[0.2] * 4)
    assert calibration(later, None)[0].tolist() == [0.2] * 4
    (tmp_path / "g.csv").write_text("Sensor,Year,blue,green,red,NIR\ngf2_pms1,2031,.1,.2,.3,.4\n")
    assert calibration(later, tmp_path / "g.csv")[0].tolist() == [0.1, 0.2, 0.3, 0.4]


@pytest.mark.parametrize(
    ("lon", "lat", "published"),  # NGA's test points for EGM96
    [
        (-90.220845, 38.628155, -31.628),
        (-54.978886, -14.621217, -2.969),
        (102.448729, 46.874319, -43.575),
    ],
)
def test_the_geoid(lon, lat, published):
    assert geoid_height_m(lon, lat) == pytest.approx(published, abs=1.5)


def test_an_archive_writes_only_its_product_and_only_in_the_folder(tmp_path):
    (out := tmp_path / "a/b").mkdir(parents=True)
    with tarfile.open(tmp_path / "x.tar.gz", "w:gz") as archive:
        link = tarfile.TarInfo(SIX[0])
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "target")
        archive.addfile(link)
        for name in (SIX[0], f"../{SIX[1]}", f"{tmp_path}/{SIX[2]}", "../order.xml", f"._{SIX[3]}"):
            member = tarfile.TarInfo(name)
            member.size = 1
            archive.addfile(member, io.BytesIO(b"x"))
    files = unpack(tmp_path / "x.tar.gz", out)
    written = {path for path in tmp_path.rglob("*") if not path.is_dir()} - {tmp_path / "x.tar.gz"}
    assert written == set(files) == {out / name for name in SIX[:3]}
    with pytest.raises(
        InputError, match=r"x: is incomplete: it lacks the pan \.tiff, the pan \.rpb"
    ):
        product_files("x", files)


def test_a_truncated_archive_is_named(tmp_path):
    (tmp_path / SIX[0]).write_bytes(np.random.default_rng(0).bytes(100_000))
    archive = Path(shutil.make_archive(tmp_path / STEM, "gztar", tmp_path, SIX[0]))
    archive.write_bytes(archive.read_bytes()[:50_000])
    with pytest.raises(InputError, match=r"tar\.gz: cannot be read"):
        unpack(archive, tmp_path)


def test_a_product_that_is_packed_and_unpacked_counts_once():
    archive = Path(f"{STEM}.tar.gz")
    assert [len(d.files) for d in gaofen_in([archive, *(Path(STEM, n) for n in SIX)])] == [6]
    assert [d.files for d in gaofen_in([archive, Path(SIX[1])])] == [[archive]]


def test_linked_folders_are_followed(tmp_path):
    (tmp_path / "disk").mkdir()
    (tmp_path / f"disk/{STEM}.tar.gz").touch()
    (tmp_path / "in").mkdir()
    (tmp_path / "in/link").symlink_to(tmp_path / "disk")
    assert [delivery.name for delivery in gaofen_under(tmp_path / "in")] == [STEM]


@pytest.mark.parametrize("composite", [0, 500])
@pytest.mark.parametrize("cloudy_rows", [95, 100])
def test_an_overcast_scene_is_masked(cloudy_rows, composite):
    picture = np.full((4, 100, 100), 500, np.uint16)
    picture[:, :cloudy_rows] = 5000
    before = np.full((2, 100, 100), composite, np.uint16)
    assert find_clouds(picture, before, "reflectance", (0.1, 0.4))[:cloudy_rows].all()


def test_bright_ground_that_sentinel_2_saw_too_is_not_masked():
    salt = np.full((4, 100, 100), 4000, np.uint16)
    assert not find_clouds(salt, salt[:2], "reflectance", (0.1, 0.4)).any()

"""Earth Engine's real client, with a stand-in for its transport."""

from datetime import date

import ee
import google.auth
import google.auth.credentials
import googleapiclient.http
import numpy as np
import pytest

from acreage.config.imagery import OpticalSource, RadarSource
from acreage.config.season import Period
from acreage.errors import InputError
from acreage.imagery.bands import OPTICAL

from builders import MARCH, grid
from earth_engine import StandIn
from scenes import GRID, fetched, marked

S2 = OpticalSource(earth_engine="my-project")
RED = OpticalSource(earth_engine="my-project", bands=["red"])


@pytest.fixture
def connect(monkeypatch, tmp_path):
    def connect(on=GRID, logged_in=True):
        service = StandIn(on)
        service.install(monkeypatch)
        if logged_in:
            anyone = google.auth.credentials.AnonymousCredentials
            monkeypatch.setattr(ee.data, "get_persistent_credentials", anyone)
        return service

    def no_login():
        raise google.auth.exceptions.DefaultCredentialsError

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(google.auth, "default", no_login)
    monkeypatch.setattr(googleapiclient.http.time, "sleep", lambda seconds: None)
    yield connect
    ee.Reset()


def optical(service, name, day, reflectance, score=0.9, classes=4, baseline="05.09"):
    bands = {band.replace("B0", "B"): np.rint(reflectance * 1e4) for band in OPTICAL}
    asset = f"COPERNICUS/S2_SR_HARMONIZED/{name}"
    service.add(
        asset, day, bands | {"SCL": classes + 0 * reflectance}, PROCESSING_BASELINE=baseline
    )
    score = {"cs_cdf": score + 0 * reflectance}
    service.add(f"GOOGLE/CLOUD_SCORE_PLUS/V1/S2_HARMONIZED/{name}", day, score)


def test_a_marked_pixel_keeps_its_place_and_reflectance(connect, tmp_path):
    optical(connect(), "a", 31, marked())
    layers = fetched(tmp_path, S2)
    for band in OPTICAL:
        np.testing.assert_allclose(layers[f"{band}_20220301"], marked())


@pytest.mark.parametrize(("statistic", "expected"), [("median", 0.2), ("mean", 0.3)])
def test_clouds_are_left_out_and_copies_count_once(connect, tmp_path, statistic, expected):
    service, clear_in_the_west = connect(), np.where(np.arange(64) < 32, 0.9, 0.3)
    for day, value in enumerate([0.1, 0.2, 0.6], 1):
        optical(service, f"clear{day}", day, value, clear_in_the_west)
    optical(service, "older_copy", 1, 0.7, baseline="03.01")
    optical(service, "snow", 20, 0.9, classes=11)
    layers = fetched(tmp_path, RED, statistic=statistic)
    assert layers["B04_20220301"][0, [0, 40]] == pytest.approx([expected, 0])
    assert layers["CLEAR_20220301"][0, [0, 40]].tolist() == [3, 0]
    assert (layers["SEEN"] == 4).all()


def test_a_large_region_comes_in_parts_through_faults_and_resumes(connect, tmp_path):
    wide = grid(600, 1100)
    service, image = connect(wide), np.random.default_rng(0).integers(1, 9000, (600, 1100)) / 1e4
    optical(service, "a", 5, image)
    optical(service, "b", 25, image[::-1])
    halves = [
        MARCH.model_copy(update={"end": date(2022, 3, 15)}),
        Period(start="2022-03-16", end=MARCH.end),
    ]
    service.faults = [429, None, 503, ConnectionError(), *[None] * 6, *[429] * 20]
    with pytest.raises(InputError, match="Too many concurrent"):
        fetched(tmp_path, RED, halves, wide, connections=1)
    service.faults, service.requests = [], []
    layers = fetched(tmp_path, RED, halves, wide)
    np.testing.assert_allclose(
        [layers["B04_20220301"], layers["B04_20220316"]], [image, image[::-1]]
    )
    assert len(service.requests) == 6


def test_radar_is_a_mean_of_power_with_no_step_where_an_orbit_ends(connect, tmp_path):
    service, west = connect(), np.where(np.arange(64) < 40, 1, np.nan)
    kind = {"instrumentMode": "IW", "transmitterReceiverPolarisation": ["VV", "VH"]}
    passes = [
        (2, 113, 0.08, {}),
        (14, 113, 0.12, {}),
        (8, 40, 0.4 * west, {}),
        (9, 11, 5.0, {"instrumentMode": "EW"}),
    ]
    for day, orbit, power, other in passes:
        bands, facts = {"VV": power, "VH": power / 4}, kind | other
        service.add(
            f"COPERNICUS/S1_GRD_FLOAT/{day}", day, bands, relativeOrbitNumber_start=orbit, **facts
        )
    layers = fetched(tmp_path, RadarSource(earth_engine="my-project"))
    np.testing.assert_allclose(layers["VV_20220301"], 10 * np.log10(0.6 / 3), atol=0.01)
    assert layers["CLEAR_20220301"][0, [0, 63]].tolist() == [3, 2]


def test_a_missing_login_or_project_gets_its_command(connect, tmp_path):
    connect(logged_in=False)
    with pytest.raises(InputError, match="`earthengine authenticate`"):
        fetched(tmp_path, S2)
    connect()
    with pytest.raises(InputError, match="`earthengine set_project PROJECT`"):
        fetched(tmp_path, OpticalSource(earth_engine=True))

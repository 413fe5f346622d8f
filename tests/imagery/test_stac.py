"""From a catalogue on loopback, through the real clients, to stored composites."""

import json
from datetime import date

import geopandas as gpd
import numpy as np
import planetary_computer.sas
import pytest
import rasterio.warp
import shapely
import tenacity
from planetary_computer.settings import Settings

from acreage.config.imagery import OpticalSource, RadarSource
from acreage.config.season import Period
from acreage.demo.formats import write_raster
from acreage.errors import InputError
from acreage.grid import Grid
from acreage.imagery import remote
from acreage.imagery.bands import OPTICAL
from acreage.imagery.stac.items import Item, read_item

from builders import SHARED, grid, needs_shared
from catalogue import SECRET, Catalogue
from scenes import GRID, fetched, marked

ES, PC = "earth-search", "planetary-computer"
COG = {"driver": "COG", "compress": "none", "overviews": "none"}
# How each provider names red and the mask, and where it keeps them.
DIALECTS = {
    ES: ("red", "scl", "{root}/open/NAME"),
    PC: ("B04", "SCL", "{root}/signed/NAME"),
    "cdse": ("B04_10m", "SCL_20m", "s3://eodata/NAME"),
    "presigned": ("B04", "SCL", "{root}/signed/NAME?{token}"),
}


@pytest.fixture
def catalogue(tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "BACK_OFF", tenacity.wait_none())
    return Catalogue(tmp_path / "server")


def publish(catalogue, name, red, provider=ES, *, day=5, classes=4, on=GRID, offset=None, **says):
    """One scene, with `red` as it is stored."""
    collection, (*keys, link) = says.pop("collection", "sentinel-2-l2a"), DIALECTS[provider]
    shape, assets = (1, on.height, on.width), {}
    classes = np.broadcast_to(classes, shape)[:, ::2, ::2].astype(np.uint8)
    layers = (np.broadcast_to(np.rint(red), shape).astype(np.uint16), 1), (classes, 2)
    options = {"reversible": True, "quality": 100} if provider == "cdse" else COG
    for key, (values, factor) in zip(keys, layers, strict=True):
        href = link.replace("NAME", f"{name}/{key}.{'jp2' if provider == 'cdse' else 'tif'}")
        path = href.removeprefix("{root}/").removeprefix("s3://").partition("?")[0]
        write_raster(catalogue.folder / path, values, on, factor=factor, **options)
        assets[key] = {"href": href}
    if offset is not None:
        assets[keys[0]]["raster:bands"] = [{"scale": 0.0001, "offset": offset}]
    says = {"s2:processing_baseline": "05.09"} | says
    catalogue.add(item(name, collection, day, on, assets, says))


def item(name, collection, day, on, assets, says):
    outline = gpd.GeoSeries([on.box(on.window)], crs=on.crs).to_crs(4326)[0]
    return {
        "type": "Feature",
        "id": name,
        "collection": collection,
        "geometry": shapely.geometry.mapping(outline),
        "properties": {"datetime": f"2022-03-{day:02}T03:00:00Z", **says},
        "assets": assets,
    }


def red_from(catalogue, folder, stac=ES, on=GRID, **source):
    place = {"stac": stac, "address": catalogue.address}
    if stac == "presigned":
        place = {"stac": catalogue.address, "collection": "sentinel-2-l2a"}
    return fetched(folder, OpticalSource(**place, **source), on=on)["B04_20220301"]


def sign_with(catalogue, monkeypatch):
    monkeypatch.setattr(planetary_computer.sas, "BLOB_STORAGE_DOMAIN", f":{catalogue.port}")
    monkeypatch.setattr(Settings.get(), "sas_url", f"{catalogue.address}/sas")


APPLIED = "earthsearch:boa_offset_applied"


@pytest.mark.parametrize(
    ("name", "provider", "added", "says"),
    [
        ("c1", ES, 1000, {"offset": -0.1, "collection": "sentinel-2-c1-l2a"}),
        ("applied", ES, 0, {"offset": -0.1, APPLIED: True}),
        ("applied_but_denied", ES, 0, {"offset": -0.1, APPLIED: False}),
        ("not_applied", ES, 1000, {"offset": -0.1, APPLIED: False}),
        ("declares_none", ES, 1000, {"offset": 0, APPLIED: False}),
        ("old", ES, 0, {"offset": 0, APPLIED: False, "s2:processing_baseline": "02.12"}),
        ("new", PC, 1000, {}),
        ("old", PC, 0, {"s2:processing_baseline": "02.12"}),
        ("S2A_MSIL2A_N0509", "cdse", 1000, {"s2:processing_baseline": None}),
    ],
)
def test_a_marked_pixel_keeps_its_place_and_reflectance(
    catalogue, tmp_path, monkeypatch, name, provider, added, says
):
    # The scene is larger than the region, so that a window of it is read.
    around = GRID.part(GRID.window.padded(40))
    publish(
        catalogue, name, np.pad(marked(), 40, "edge") * 1e4 + added, provider, on=around, **says
    )
    with catalogue.serving():
        sign_with(catalogue, monkeypatch)
        monkeypatch.setenv("AWS_S3_ENDPOINT", f"127.0.0.1:{catalogue.port}")
        monkeypatch.setenv("AWS_HTTPS", "NO")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "key")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
        np.testing.assert_allclose(red_from(catalogue, tmp_path, provider), marked())


def test_the_data_space_asks_for_its_keys(catalogue, tmp_path, monkeypatch):
    publish(catalogue, "a", 1500, "cdse")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID", raising=False)
    with catalogue.serving(), pytest.raises(InputError, match="AWS_ACCESS_KEY_ID"):
        monkeypatch.setenv("AWS_S3_ENDPOINT", f"127.0.0.1:{catalogue.port}")
        red_from(catalogue, tmp_path, "cdse")


@pytest.mark.parametrize(("applied", "classes"), [(False, 5), (True, 4)])
def test_an_offset_that_pixels_cannot_settle_is_asked_for(catalogue, tmp_path, applied, classes):
    publish(catalogue, "doubtful", 1800, classes=classes, offset=-0.1, **{APPLIED: applied})
    publish(catalogue, "plain", 400, day=10, offset=-0.1, **{APPLIED: True})
    with catalogue.serving():
        with pytest.raises(InputError, match=r"doubtful: .*offset_dn"):
            red_from(catalogue, tmp_path)
        np.testing.assert_allclose(
            red_from(catalogue, tmp_path, offset_dn={"doubtful": -1000}), 0.06
        )


def test_radar_from_planetary_computer(catalogue, tmp_path, monkeypatch):
    power = marked(0.1, 0.5)[None].astype("f4")
    power[:, :4] = -32768
    assets = {band: {"href": f"{{root}}/signed/s1/{band}.tif"} for band in ("vv", "vh")}
    for band in assets:
        write_raster(catalogue.folder / f"signed/s1/{band}.tif", power, GRID, nodata=-32768, **COG)
    catalogue.add(item("s1", "sentinel-1-rtc", 5, GRID, assets, {}))
    with catalogue.serving() as address:
        sign_with(catalogue, monkeypatch)
        layers = fetched(tmp_path, RadarSource(stac=PC, address=address))
    np.testing.assert_allclose(layers["VH_20220301"][4:], 10 * np.log10(power[0, 4:]), atol=0.01)
    assert not layers["CLEAR_20220301"][:4].any()


@pytest.mark.parametrize("provider", [PC, "presigned"])
def test_faults_are_survived_and_tokens_are_kept_nowhere(
    catalogue, tmp_path, monkeypatch, capfd, provider
):
    large = grid(1100)
    noise = np.random.default_rng(0).integers(1100, 1900, (5, 1100, 1100))
    for day, red in enumerate(noise, 1):
        publish(catalogue, f"s{day}", red, provider, day=day, on=large)
    faults = [
        ("POST /search", [429, "serve", 503, "drop"]),
        ("HEAD .*s1/B04", [503, 429]),
        ("GET .*s2/B04", ["serve", "drop", "serve", 503]),
        ("GET .*s3/SCL", ["drop", 429, 500]),
    ]
    with catalogue.serving(faults, token_uses=6):
        sign_with(catalogue, monkeypatch)
        red = red_from(catalogue, tmp_path / "out", provider, large)
    np.testing.assert_allclose(red, np.median(noise - 1000, axis=0) / 1e4)
    assert {entry["status"] for entry in catalogue.log()} >= {403, 429, 500, 503}
    assert sum(entry["act"] == "drop" for entry in catalogue.log()) == 3
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not any(SECRET.encode() in path.read_bytes() for path in files)
    assert SECRET not in "".join(capfd.readouterr())


@pytest.mark.parametrize("fault", [["serve", 503], ["serve", "drop"], [403], [404]])
def test_a_lasting_fault_stops_the_fetch_which_then_resumes(catalogue, tmp_path, capfd, fault):
    noise = np.random.default_rng(0).integers(1100, 1900, (400, 400))
    for day in (1, 2):
        publish(catalogue, f"s{day}", noise, "presigned", day=day, on=grid(400))
    faults = [("GET .*s2/B04", fault[:-1] + 200 * fault[-1:])]
    with catalogue.serving(faults), pytest.raises(InputError, match=r"s2/B04\.tif: cannot") as stop:
        red_from(catalogue, tmp_path / "out", "presigned", grid(400))
    assert SECRET not in str(stop.value) + "".join(capfd.readouterr())
    assert not (tmp_path / "out/downloads.json").exists()
    with catalogue.serving(port=catalogue.port):
        red = red_from(catalogue, tmp_path / "out", "presigned", grid(400))
    np.testing.assert_allclose(red, (noise - 1000) / 1e4)
    assert not catalogue.asked("search|s1|SCL")


def test_only_what_is_needed_is_read(catalogue, tmp_path):
    scene, wanted = grid(3072), grid(100, 2048)
    cloud_in_the_east = np.where(np.arange(3072) < 1000, 4, 9)
    publish(
        catalogue, "half", 1500, classes=cloud_in_the_east, on=scene, collection="sentinel-2-c1-l2a"
    )
    publish(catalogue, "copy", 1700, on=scene, **{"s2:processing_baseline": "04.00"})
    publish(catalogue, "cloudy", 9000, day=10, classes=9, on=wanted)
    with catalogue.serving() as address:
        layers = fetched(tmp_path, OpticalSource(stac=ES, address=address), on=wanted)
    assert layers["B04_20220301"][50, [0, 999, 1000]] == pytest.approx([0.05, 0.05, 0])
    assert (layers["SEEN"] == 2).all()
    assert not catalogue.asked("cloudy/red|copy/")
    # Two of the file's 36 blocks, and what GDAL reads ahead.
    assert sum(entry["bytes"] for entry in catalogue.asked("half/red")) < 3.5 * 2 * 512**2


def test_connections_are_used_and_limited(catalogue, tmp_path):
    for day in range(1, 9):
        publish(catalogue, f"s{day}", 1500, day=day)
    with catalogue.serving(delay_s=0.05) as address:
        fetched(tmp_path, OpticalSource(stac=ES, address=address), connections=3)
    assert 1 < max(entry["at_once"] for entry in catalogue.log()) <= 3


def test_two_utm_zones_leave_no_shift_or_stripe(catalogue, tmp_path):
    def ground(on):
        """Rises by 10 a pixel of the region's grid, to the east and to the south."""
        rows, cols = np.indices((on.height, on.width)).reshape(2, -1) + 0.5
        x, y = rasterio.warp.transform(
            on.crs, wanted.crs, *(on.transform(on.window) @ (cols, rows))
        )
        return (1500 + np.array(x) - wanted.left + wanted.top - y).reshape(on.height, on.width)

    wanted = grid(100, 600)
    left, bottom, right, top = wanted.bounds(wanted.window.padded(150))
    west = rasterio.warp.transform_bounds(wanted.crs, "EPSG:32649", left, bottom, left + 5000, top)
    scenes = {
        "a_east": Grid.covering((left + 4000, bottom, right, top), wanted.crs, 10),
        "b_west": Grid.covering(west, "EPSG:32649", 10),
    }
    for name, on in scenes.items():
        on = on.model_copy(update={"height": on.height // 2 * 2, "width": on.width // 2 * 2})
        publish(catalogue, name, (ground(on) + 1000).clip(1001), on=on)
    with catalogue.serving() as address:
        layers = fetched(tmp_path, OpticalSource(stac=ES, address=address), on=wanted)
    error = layers["B04_20220301"] * 1e4 - ground(wanted)
    assert (layers["CLEAR_20220301"] == 1).all()
    assert abs(error).max() <= 11  # the nearest pixel, each way
    assert abs(error[:, :300].mean()) < 0.5


@pytest.mark.parametrize("served", [False, True])
def test_a_static_catalogue(catalogue, tmp_path, served):
    publish(catalogue, "a", marked() * 1e4 + 1000)
    file = catalogue.folder / "items/a.json"
    file.write_text(file.read_text().replace("{root}/open", "../open"))
    for name, rel, href in (("root", "child", "march.json"), ("march", "item", "items/a.json")):
        links = [{"rel": rel, "href": href}, {"rel": "child", "href": "march.json"}]
        (catalogue.folder / f"{name}.json").write_text(json.dumps({"links": links}))
    with catalogue.serving() as address:
        source = OpticalSource(stac=f"{address if served else catalogue.folder}/root.json")
        np.testing.assert_allclose(fetched(tmp_path, source)["B04_20220301"], marked())


def test_searches_that_find_nothing_usable_say_so(catalogue, tmp_path):
    publish(catalogue, "S2A_MSIL1C_20220305", 1500, collection="l1c")
    publish(catalogue, "overcast", 9000, classes=9)
    april = [Period(start=date(2022, 4, 1), end=date(2022, 4, 30))]
    with catalogue.serving() as address:
        with pytest.raises(InputError, match="no Sentinel-2 scenes from 2022-04-01"):
            fetched(tmp_path, OpticalSource(stac=ES, address=address), april)
        with pytest.raises(InputError, match=r"L1C.*Sen2Cor"):
            fetched(tmp_path, OpticalSource(stac=address, collection="l1c"))
        with pytest.raises(InputError, match="`collection`"):
            fetched(tmp_path, OpticalSource(stac=address))
        with pytest.raises(InputError, match="HTTP 404"):
            fetched(tmp_path, OpticalSource(stac=f"{address}/v2"))
        with pytest.raises(InputError, match="none with a clear view"):
            red_from(catalogue, tmp_path)


@needs_shared
@pytest.mark.parametrize(
    ("file", "red", "mask", "baseline", "offset"),
    [
        ("earth-search-c1-l2a/item-collection.json", "/B04.tif", "/SCL.tif", 5.1, -0.1),
        ("earth-search-v0/S2A_*", "/B04.tif", "/SCL.tif", 2.14, None),
        ("planetary-computer-s2-l2a/two-*", "B04_10m.tif", "SCL_20m.tif", 5.11, None),
        ("cdse-s2-l2a/Feature*", "B04_10m.jp2", "SCL_20m.jp2", 5.12, -0.1),
        ("cdse-s2-l2a/S2A_*", "B04_10m.jp2", "SCL_20m.jp2", 5.1, -0.1),
        ("../../earth-search-cogs-2023/S2B_33TWL*/*.json", "/B04.tif", "/SCL.tif", 5.09, -0.1),
    ],
)
def test_real_items_of_each_provider(file, red, mask, baseline, offset):
    (path,) = (SHARED / "product-metadata/stac").glob(file)
    saved = json.loads(path.read_text())
    scene = read_item(Item(saved.get("features", [saved])[0], None, str(path)), "optical", 0)
    assert list(scene.assets) == [*OPTICAL, "SCL"]
    assert scene.assets["B04"].href.endswith(red)
    assert scene.assets["SCL"].href.endswith(mask)
    assert (scene.baseline, scene.assets["B04"].offset) == (baseline, offset)


@needs_shared
def test_real_radar_items_give_vv_and_vh_or_nothing():
    for path in (SHARED / "product-metadata/stac/planetary-computer-s1-rtc").glob("S1*"):
        scene = read_item(Item(json.loads(path.read_text()), None, str(path)), "radar", 0)
        assert list(scene.assets) == (["VV", "VH"] if "1SDV" in path.name else [])

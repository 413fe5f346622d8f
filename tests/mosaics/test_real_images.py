"""Geometry and sharpening on real images of other satellites."""

import json
import warnings

import numpy as np
import pyproj
import pytest
import rasterio
import rasterio.warp
import shapely
from scipy import ndimage

from acreage.config.mosaics import Terrain
from acreage.demo.formats import write_raster
from acreage.demo.sensors import shrunk
from acreage.grid import Grid
from acreage.mosaics.control import fit_control_points
from acreage.mosaics.fusion import Fusion
from acreage.mosaics.terrain import scene_heights
from acreage.mosaics.views import View, Viewer

from builders import SHARED, grid, needs_shared

pytestmark = needs_shared
QUICKBIRD, UTM = SHARED / "rpc-quickbird-dem", "EPSG:32735"


def quickbird():
    heights = scene_heights(
        Terrain(dem=QUICKBIRD / "dem.tif"), np.array([24.39]), np.array([-33.68]), 0
    )
    path = str(QUICKBIRD / "qb2_basic1b.tif")
    return Viewer(View(path=path, indexes=[1], pixel_size_m=6, heights=heights), UTM)


def test_orthorectification_agrees_with_gdal_s_warper():
    with quickbird() as viewer:
        on = Grid.covering(viewer.footprint().centroid.buffer(1500).bounds, UTM, 6)
        ours, theirs = viewer.render(on, on.window)[0], np.zeros(on.window.shape, "f4")
        assert 26 < viewer.view.heights.dem_offset_m < 31  # the geoid there
        rasterio.warp.reproject(
            viewer.raster.read(1).astype("f4"),
            theirs,
            rpcs=viewer.raster.rpcs,
            src_crs=4326,
            dst_crs=UTM,
            dst_transform=on.transform(on.window),
            resampling=rasterio.warp.Resampling.bilinear,
            RPC_DEM=str(QUICKBIRD / "dem.tif"),
            RPC_HEIGHT=viewer.view.heights.dem_offset_m,
            RPC_DEM_APPLY_VDATUM_SHIFT="NO",
        )
    error = np.abs(ours - theirs).mean()
    assert error < 0.2 * np.abs(ours - np.roll(theirs, 1, 1)).mean()


def test_control_points_remove_the_bias_at_a_point_left_out(tmp_path):
    features = json.loads((QUICKBIRD / "gcps.geojson").read_text())["features"]
    # That file counts from the first pixel's centre.
    points = np.array(
        [[*np.add(f["properties"]["ji"], 0.5), *f["geometry"]["coordinates"]] for f in features]
    )
    for left_out, (col, row, lon, lat, height) in enumerate(points):
        rows = [f"qb2_basic1b,{','.join(map(str, p))}" for p in np.delete(points, left_out, 0)]
        (tmp_path / "p.csv").write_text("\n".join(["image,column,row,lon,lat,height_m", *rows]))
        x, y = pyproj.Transformer.from_crs(4326, UTM, always_xy=True).transform([lon], [lat])
        place = np.array(x), np.array(y), np.array([height])
        with quickbird() as viewer:
            assert abs(viewer.locate(*place)[:, 0] - (row, col)) == pytest.approx([2.1, 3], abs=0.3)
            spot = shapely.centroid(viewer.footprint())
            viewer.move(fit_control_points(tmp_path / "p.csv", viewer, UTM, spot).metres, spot)
            assert np.hypot(*viewer.locate(*place)[:, 0] - (row, col)) < 0.3


GDAL_SHARPENING = """<VRTDataset subClass="VRTPansharpenedDataset"><PansharpeningOptions>
<PanchroBand><SourceFilename>{0}/pan.tif</SourceFilename><SourceBand>1</SourceBand></PanchroBand>{1}
</PansharpeningOptions></VRTDataset>"""
GDAL_BAND = """<SpectralBand dstBand="{1}"><SourceFilename>{0}/ms.tif</SourceFilename>
<SourceBand>{1}</SourceBand></SpectralBand>"""


def wald(folder):
    """ERGAS and SAM of each method, on the pair degraded four times, against the original."""
    with warnings.catch_warnings(action="ignore"):
        truth = rasterio.open(SHARED / "pansharpen-wv2/ms.tif").read([2, 3, 5, 7]).astype("f4")
        pan = rasterio.open(SHARED / "pansharpen-wv2/pan.tif").read().astype("f4")
    fine, coarse = grid(320, pixel_size_m=2), grid(80, pixel_size_m=8)
    for name, image, on in (("ms", truth, coarse), ("pan", pan, fine)):
        blurred = ndimage.gaussian_filter(image, (0, 1.5, 1.5))  # an MTF of 0.3 with the blocks
        write_raster(folder / f"{name}.tif", np.array([shrunk(band, 4) for band in blurred]), on)
    colour, sharp = (
        Viewer(View(path=str(folder / name), indexes=indexes, pixel_size_m=size), fine.crs)
        for name, indexes, size in (("ms.tif", [1, 2, 3, 4], 8), ("pan.tif", [1], 2))
    )
    fusion = Fusion.fit(
        colour.render(coarse, coarse.window).reshape(4, -1),
        sharp.render(coarse, coarse.window).ravel(),
    )
    detail = np.reshape(fusion.gains, (4, 1, 1)) * sharp.render(fine, fine.window)
    bands = "".join(GDAL_BAND.format(folder, band) for band in range(1, 5))
    images = {
        "ours": colour.render(fine, fine.window, fusion.without_detail) + detail,
        "cubic": colour.raster.read(
            out_shape=truth.shape, resampling=rasterio.warp.Resampling.cubic
        ),
        "gdal": rasterio.open(GDAL_SHARPENING.format(folder, bands)).read(),
    }
    scores = {}
    for name, image in images.items():
        relative = ((image - truth) ** 2).mean(axis=(1, 2)) / truth.mean(axis=(1, 2)) ** 2
        cosine = (
            (image * truth).sum(0) / np.linalg.norm(image, axis=0) / np.linalg.norm(truth, axis=0)
        )
        scores[name] = (
            25 * np.sqrt(relative.mean()),
            np.degrees(np.arccos(cosine.clip(-1, 1))).mean(),
        )
    return scores


def test_sharpening_beats_enlarging_and_gdal_under_wald_s_protocol(tmp_path):
    scores = wald(tmp_path)
    print(scores)  # for the manual, with -s
    assert scores["ours"][0] < min(scores["cubic"][0], scores["gdal"][0])

"""From an image to field polygons, with one Fields of the World checkpoint, on two threads.

The checkpoint is an EfficientNet-B3 U-Net trained briefly on simulated fields, since random
weights would give noise to polygonise.
"""

import os
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import rasterio
import segmentation_models_pytorch as smp
import shapely
import torch
import yaml
from torch.nn import functional as F

from acreage import PROJECT
from acreage.demo.formats import write_raster
from acreage.grid.burn import burn
from acreage.imagery.bands import REFLECTANCE
from acreage.io.tiles import Mosaic
from acreage.learning.prediction import decode

from rows.timing import OUT, publish, race, simulated, square_grid

FOLDER, FTW = OUT / "ftw", OUT / "ftw-tools/bin/ftw"
IMAGE, SMALL, CHECKPOINT = (FOLDER / name for name in ("image.tif", "small.tif", "b3.ckpt"))
BACKBONE, SIDE_PX, TILE_PX = "efficientnet-b3", 1920, 384
peaks: dict[str, float] = {}


def make_inputs() -> None:
    grid, landscape, ground = simulated(TILE_PX)
    dates = [
        ground.optical(day, 0)[0][[2, 1, 0, 6]] for day in (date(2021, 11, 1), date(2022, 4, 15))
    ]
    image = REFLECTANCE.encode(np.concatenate(dates))
    large = grid.part(grid.window._replace(height=SIDE_PX, width=SIDE_PX))
    repeats = SIDE_PX // TILE_PX
    write_raster(
        IMAGE,
        np.tile(image, (repeats, repeats)),
        large,
        ["B04", "B03", "B02", "B08"] * 2,
        tiled=True,
    )

    fine = grid.covering(grid.bounds(grid.window), grid.crs, 5)
    shapes = landscape.parcels.geometry.to_numpy()
    whole, inner = (burn(s, fine, fine.window) > 0 for s in (shapes, shapely.buffer(shapes, -10)))
    classes = torch.from_numpy(np.where(inner, 1, 2 * whole))
    enlarged = F.interpolate(
        torch.from_numpy(image / np.float32(3000))[None], scale_factor=2, mode="bilinear"
    )[0]
    torch.manual_seed(0)
    torch.set_num_threads(2)
    network = smp.Unet(BACKBONE, encoder_weights=None, in_channels=8, classes=3)
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 0.1  # its own 0.01 would not settle in so few steps
    optimiser = torch.optim.Adam(network.parameters(), 0.003, fused=True)
    for step in range(200):
        optimiser.param_groups[0]["lr"] = 0.003 * (1 - step / 200)
        cuts = [
            np.s_[..., r : r + 96, c : c + 96] for r, c in torch.randint(2 * TILE_PX - 96, (4, 2))
        ]
        optimiser.zero_grad()
        batch, target = (torch.stack([whole[cut] for cut in cuts]) for whole in (enlarged, classes))
        F.cross_entropy(network(batch), target).backward()
        optimiser.step()
    settings = {"model": "unet", "backbone": BACKBONE, "in_channels": 8, "num_classes": 3}
    torch.save({"state_dict": network.state_dict(), "hyper_parameters": settings}, CHECKPOINT)


def run(side: str, *command: object) -> None:
    """Also notes the largest process of each side, as GNU time reports it."""
    report, threads = (
        FOLDER / "peak.txt",
        dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS"), "2"),
    )
    timed = ["time", "--format=%M", f"--output={report}", *map(str, command)]
    subprocess.run(timed, cwd=FOLDER, env=os.environ | threads, check=True, capture_output=True)
    peaks[side] = max(peaks.get(side, 0), round(int(report.read_text()) / 2**20, 2))


def peer(image: Path, patch_px: int) -> None:
    options = (
        f"--batch_size 1 --num_workers 1 --patch_size {patch_px} --resize_factor 2 -f -o ftw.tif"
    )
    run("peer_gb", FTW, "inference", "run", image, "--model", CHECKPOINT, *options.split())
    run("peer_gb", FTW, "inference", "polygonize", "ftw.tif", "-f", "-o", "ftw.gpkg")


def ours(image: Path, patch_px: int) -> None:
    shutil.rmtree(FOLDER / "results", ignore_errors=True)
    # Its padding of a sixteenth on each side is our default overlap of an eighth.
    fields = {"images": image.name, "model": CHECKPOINT.name, "prediction": {"window_px": patch_px}}
    config = {"results": "results", "region": image.name, "fields": fields}
    (FOLDER / "config.yaml").write_text(yaml.safe_dump(config))
    snakemake = [sys.executable, "-m", "snakemake", "results/map.gpkg", "--cores", 2]
    run("acreage_gb", *snakemake, "-s", PROJECT / "Snakefile", "--configfile", "config.yaml")


def agreement() -> tuple[float, float]:
    """Of the last runs' classes: everywhere, and where our most likely class has over 90%.
    It keeps one of each four enlarged pixels, where we average them, so edges differ."""
    layers = Mosaic(FOLDER / "results/work/final/probabilities/tif.index")
    extent, boundary = decode(layers.read(["extent", "boundary"], layers.tiling.grid.window))
    classes = np.array([1 - extent, extent - boundary, boundary])
    with rasterio.open(FOLDER / "ftw.tif") as raster:
        same = classes.argmax(axis=0) == raster.read(1)
    return round(float(same.mean()), 4), round(float(same[classes.max(axis=0) > 0.9].mean()), 4)


if not CHECKPOINT.exists():
    make_inputs()
# The two place their windows differently, and this network's answer depends on its window.
# So they are checked on an image of one window.
with rasterio.open(IMAGE) as raster:
    corner = raster.read(window=((0, TILE_PX), (0, TILE_PX)))
    write_raster(SMALL, corner, square_grid(SIDE_PX), raster.descriptions)
for side in (peer, ours):
    side(SMALL, TILE_PX)
in_one_window = agreement()
assert in_one_window[1] > 0.99, in_one_window
timings = race(lambda: peer(IMAGE, 1024), lambda: ours(IMAGE, 1024))
publish(
    **timings,
    **peaks,
    peer="ftw-tools 2.0.0b5 inference run and polygonize",
    work=f"{SIDE_PX} px square, {BACKBONE}, enlarged twice, 1024 px patches, float32, 2 threads",
    agreeing_in_one_window=in_one_window,
    agreeing_in_all=agreement(),
)

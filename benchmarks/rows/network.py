"""The default U-Net, trained by the workflow on a simulated region, on 512 px windows."""

import subprocess
import sys
from pathlib import Path

import torch
import yaml
from safetensors.torch import load_file

from acreage import PROJECT
from acreage.config import parse_config
from acreage.io.tiles import Mosaic
from acreage.learning.card import WEIGHTS, ModelCard
from acreage.learning.engine import Engine
from acreage.learning.image import CompositeImage
from acreage.learning.training import predict_eagerly
from acreage.networks.unet import UNet

from rows.timing import publish, race

results = Path(__file__).parents[1] / "out" / "network"
config = {
    "results": str(results),
    "simulation": {"folder": str(results / "simulated")},
    "region": [270_000, 3_830_000, 275_120, 3_835_120],
    "region_crs": "EPSG:32650",
    "season": {"start": "2021-12-01", "end": "2022-05-31"},
    "sentinel2": str(results / "simulated/sentinel2"),
    "fields": {
        "labels": {"parcels": str(results / "simulated/parcels.gpkg"), "complete": True},
        "training": {"steps": 200},
    },
}
results.mkdir(parents=True, exist_ok=True)
(results / "config.yaml").write_text(yaml.safe_dump(config))
model = results / "models/final/fields"
snakemake = [sys.executable, "-m", "snakemake", model, "--cores", "all", "--quiet", "all"]
subprocess.run(
    [*snakemake, "--configfile", results / "config.yaml"],
    cwd=PROJECT,
    check=True,
    stdout=sys.stderr,
)

card, periods = ModelCard.of(model), parse_config(config, "").season.divide()
image = CompositeImage(
    Mosaic(results / "work/optical/tif.index"), card.bands, periods, None, card.periods
)
window = card.scaling.apply(image.read(image.region.grid.window))
network = UNet(len(window), card.width)
network.load_state_dict(load_file(model / WEIGHTS))
network.to(memory_format=torch.channels_last)
engine = Engine.of(model)

agreement = ((engine(window) > 0.5) == (predict_eagerly(network, window) > 0.5)).mean()
assert agreement > 0.98, agreement
publish(
    **race(lambda: predict_eagerly(network, window), lambda: engine(window), runs=7),
    peer="eager PyTorch, channels last, inference mode",
    work=f"U-Net of width {card.width} in {card.precision}, {window.shape}",
    pixels_agreeing=round(float(agreement), 4),
    validation_dice=card.validation_dice,
)

"""GLCM texture, 5 x 5 with 32 levels, from file to file."""

import subprocess
import tempfile
from datetime import date
from pathlib import Path

import numpy as np
import rasterio

from acreage.demo.formats import write_raster
from acreage.features.catalogue import TEXTURES
from acreage.features.texture import DIRECTIONS, grey_levels, halo, texture
from acreage.imagery.bands import REFLECTANCE
from acreage.io.rasters import GridReader

from rows.timing import publish, race, simulated

grid, _, ground = simulated(1024)
EAST = ((0, 1),)  # Orfeo takes one direction a run

with tempfile.TemporaryDirectory() as folder:
    nir, theirs, own = (Path(folder, f"{name}.tif") for name in ("nir", "otb", "acreage"))
    write_raster(nir, REFLECTANCE.encode(ground.optical(date(2022, 4, 1), 0)[0][6:7]), grid)

    def peer() -> None:
        # Its bins run from min to max + 1.
        options = "-parameters.xrad 2 -parameters.yrad 2 -parameters.xoff 1 -parameters.yoff 0"
        options += " -parameters.min 0 -parameters.max 6399 -parameters.nbbin 32 -texture simple"
        command = ["otbcli_HaralickTextureExtraction", "-in", nir, "-out", theirs]
        subprocess.run([*command, *options.split()], check=True, capture_output=True)

    def ours(directions: tuple[tuple[int, int], ...] = EAST) -> None:
        with GridReader(nir, grid) as reader:
            grey = grey_levels(reader.read([1], grid.window.padded(halo(5)))[0], 32)
        write_raster(own, texture(grey, 5, 32, directions), grid, TEXTURES)

    peer()
    ours()
    with rasterio.open(theirs) as a, rasterio.open(own) as b:
        # Energy, entropy and homogeneity; Orfeo's simple set has no variance.
        np.testing.assert_allclose(b.read([2, 3, 4]), a.read([1, 2, 4]), atol=1e-5)
    like_for_like = race(peer, ours)
    four = race(lambda: None, lambda: ours(DIRECTIONS))["acreage_s"]
publish(
    **like_for_like,
    acreage_four_directions_s=four,
    peer="Orfeo ToolBox HaralickTextureExtraction (eight measures)",
    work="simulated near infrared, 1024 x 1024, one direction",
)

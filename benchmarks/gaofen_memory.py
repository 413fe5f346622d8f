"""Time and memory of each job on a simulated GF-2 product of full size: `gaofen_memory.py FOLDER`.

It needs 8 GB of disk there. The pixels are one random pattern, repeated.
"""

import json
import resource
import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import numpy as np
import rasterio
from scipy import ndimage

from acreage import PROJECT
from acreage.demo.deliveries import over
from acreage.demo.gaofen import fitted_rpcs, image_placement, metadata_xml
from acreage.demo.sensors import shrunk
from acreage.grid import Grid

HEIGHT, WIDTH, REPEAT = 27_620, 29_200, 400
folder = Path(sys.argv[1])
grid = Grid.covering((270_000, 3_830_000, 298_000, 3_858_000), "EPSG:32650", 10)
plan = over(grid, "GF2_PMS1", date(2022, 4, 4))
noise = np.random.default_rng(0).normal(size=(REPEAT, REPEAT))
pattern = 420 + 500 * ndimage.gaussian_filter(noise, 4, mode="wrap") + 3 * noise
(folder / "in").mkdir(parents=True)
for part, factor, bands in (("PAN1", 1, 1), ("MSS1", 4, 4)):
    path, height, width = folder / f"in/{plan.stem}-{part}.tiff", HEIGHT // factor, WIDTH // factor
    rpcs = fitted_rpcs(grid, image_placement(grid, width, 0.8 * factor), width)
    strip = np.tile(shrunk(pattern, factor).astype(np.uint16), (bands, 1, WIDTH // REPEAT))
    shape = {"count": bands, "height": height, "width": width, "dtype": "uint16"}
    with (
        rasterio.Env(GDAL_CACHEMAX=2**26),
        rasterio.open(path, "w", rpcs=rpcs, rpb=True, **shape) as out,
    ):
        for row in range(0, height, strip.shape[1]):
            end = min(row + strip.shape[1], height)
            out.write(strip[:, : end - row], window=((row, end), (0, width)))
    path.with_suffix(".xml").write_text(metadata_xml(plan))

config = {"results": "out", "region": grid.bounds(grid.window), "region_crs": grid.crs}
(folder / "my.yaml").write_text(json.dumps(config | {"mosaics": {"gaofen": "in"}}))
start = time.perf_counter()
command = ["snakemake", "-s", PROJECT / "Snakefile", "--configfile", "my.yaml", "--cores", "1"]
subprocess.run([sys.executable, "-m", *command, "--quiet", "all"], cwd=folder, check=True)
peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
print(f"{time.perf_counter() - start:.0f} s on one core; the largest job took {peak_mb} MB")

"""Write resources/gaofen/geoid.tif from PROJ's egm96_15.gtx: `make_geoid.py PATH`."""

import sys

import numpy as np
import rasterio
from affine import Affine

from acreage import PROJECT

with rasterio.open(sys.argv[1]) as source:
    heights = source.read(1)[::4, ::4]  # from 90° N and 180° W
heights = np.hstack([heights, heights[:, :1]])
with rasterio.open(
    PROJECT / "resources/gaofen/geoid.tif",
    "w",
    height=181,
    width=361,
    count=1,
    dtype="int16",
    crs="EPSG:4326",
    transform=Affine(1, 0, -180.5, 0, -1, 90.5),
    compress="deflate",
    predictor=2,
    blockysize=181,
) as out:
    out.write(np.rint(10 * heights).astype(np.int16), 1)

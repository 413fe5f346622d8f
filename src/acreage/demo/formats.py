"""Arrays written as the products that agencies deliver."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from affine import Affine

from acreage.arrays import Array
from acreage.demo.sensors import shrunk
from acreage.grid import Grid
from acreage.imagery.bands import OPTICAL, SCL

TEN_METRE = ("B02", "B03", "B04", "B08")
_METADATA = """<?xml version="1.0" encoding="UTF-8"?>
<!-- SIMULATED by Acreage. No satellite took this. -->
<n1:Level-2A_User_Product xmlns:n1="https://psd-14.sentinel2.eo.esa.int/PSD/User_Product_Level-2A.xsd">
  <n1:General_Info>
    <Product_Info>
      <PRODUCT_START_TIME>{time:%Y-%m-%dT%H:%M:%S}.024Z</PRODUCT_START_TIME>
      <PROCESSING_BASELINE>{baseline:05.2f}</PROCESSING_BASELINE>
      <GENERATION_TIME>{time:%Y-%m-%d}T06:00:00.000000Z</GENERATION_TIME>
    </Product_Info>
    <Product_Image_Characteristics>
      <QUANTIFICATION_VALUES_LIST>
        <BOA_QUANTIFICATION_VALUE unit="none">10000</BOA_QUANTIFICATION_VALUE>
      </QUANTIFICATION_VALUES_LIST>
      {offsets}
    </Product_Image_Characteristics>
  </n1:General_Info>
</n1:Level-2A_User_Product>
"""


def write_raster(
    path: Path,
    values: Array,
    grid: Grid,
    names: Sequence[str] = (),
    factor: int = 1,
    **options: Any,
) -> None:
    """[band, row, column] from the grid's corner, in pixels `factor` times the grid's."""
    path.parent.mkdir(parents=True, exist_ok=True)
    count, height, width = values.shape
    transform = grid.transform(grid.window) @ Affine.scale(factor)
    with rasterio.open(
        path,
        "w",
        width=width,
        height=height,
        count=count,
        dtype=values.dtype,
        crs=grid.crs,
        transform=transform,
        **options,
    ) as raster:
        raster.write(values)
        if names:
            raster.descriptions = tuple(names)


def write_safe(
    folder: Path, time: datetime, baseline: float, image: Array, classes: Array, grid: Grid
) -> Path:
    """An L2A product from the reflectance of ten bands. Scene class 0 is no data."""
    stamp, shift = f"{time:%Y%m%dT%H%M%S}", 1000 if baseline >= 4 else 0
    product = folder / f"S2A_MSIL2A_{stamp}_N{round(100 * baseline):04d}_R075_T50SKD_SIMULATED.SAFE"
    coarse = classes[::2, ::2]
    layers = {SCL: (coarse.astype(np.uint8), 2)}
    for band, values in zip(OPTICAL, image, strict=True):
        factor, known = (1, classes) if band in TEN_METRE else (2, coarse)
        numbers = np.rint(shrunk(values, factor) * 10_000 + shift).clip(1) * (known > 0)
        layers[band] = numbers.astype(np.uint16), factor
    for band, (values, factor) in layers.items():
        name = f"R{10 * factor}m/T50SKD_{stamp}_{band}_{10 * factor}m.jp2"
        path = product / f"GRANULE/L2A_T50SKD_{stamp}/IMG_DATA" / name
        write_raster(path, values[None], grid, factor=factor, reversible=True, quality=100)
    each = "".join(f'<BOA_ADD_OFFSET band_id="{n}">{-shift}</BOA_ADD_OFFSET>' for n in range(13))
    offsets = f"<BOA_ADD_OFFSET_VALUES_LIST>{each}</BOA_ADD_OFFSET_VALUES_LIST>" if shift else ""
    metadata = _METADATA.format(time=time, baseline=baseline, offsets=offsets)
    (product / "MTD_MSIL2A.xml").write_text(metadata)
    return product

"""A scene with all that has been measured of it, and its sharp pixels on any grid."""

from contextlib import ExitStack
from datetime import date
from pathlib import Path

import numpy as np
from pydantic import Field

from acreage.arrays import Array
from acreage.compute import kernel
from acreage.grid import Bounds, Grid, Window
from acreage.imagery.bands import REFLECTANCE
from acreage.imagery.images import Units
from acreage.io.rasters import GridReader
from acreage.mosaics.calibration import Radiometry
from acreage.mosaics.fusion import Fusion
from acreage.mosaics.views import View, Viewer
from acreage.record import Record

# In a scene's folder. The picture has its bands at 20 m, and then its mask.
RECORD, PICTURE, CLOUD = "scene.json", "picture.tif", "CLOUD"
BANDS = ("B02", "B03", "B04", "B08")


class Prepared(Record):
    name: str
    taken: date | None
    units: Units
    bounds: Bounds
    colour: View  # the first three or four of BANDS
    radiometry: Radiometry
    pan: View | None = None
    fusion: Fusion | None = None
    cloud_share: float = 0
    clear_km2: float = 0
    findings: dict[str, object] = Field({})
    notes: list[str] = Field([])


class Painter(ExitStack):
    def __init__(self, folder: Path, grid: Grid, gains: list[float]) -> None:
        """`gains` balance the bands that are wanted."""
        super().__init__()
        self._scene = scene = Prepared.load(folder / RECORD)
        self._grid, self._gains = grid, np.array(gains, np.float32) / REFLECTANCE.scale
        self._colour = self.enter_context(Viewer(scene.colour, grid.crs, folder))
        self._pan = scene.pan and self.enter_context(Viewer(scene.pan, grid.crs, folder))
        self._picture = None
        if scene.cloud_share:
            self._picture = self.enter_context(GridReader(folder / PICTURE, grid, classes=True))

    def paint(self, codes: Array, window: Window) -> None:
        """Fill the pixels of `codes` that are still 0, where this scene is clear."""
        scene, wanted = self._scene, codes[0] == 0
        if self._picture:
            wanted &= self._picture.read([len(scene.colour.indexes) + 1], window)[0] == 0
        if not wanted.any():
            return
        if self._pan and (fusion := scene.fusion):
            base = self._colour.render(
                self._grid, window, lambda raw: fusion.without_detail(scene.radiometry.apply(raw))
            )
            detail, shares = self._pan.render(self._grid, window)[0], fusion.gains
        else:
            base = self._colour.render(self._grid, window, scene.radiometry.apply)
            detail, shares = np.zeros(window.shape, np.float32), [0.0] * len(base)
        for layer, values, share, gain in zip(codes, base, shares, self._gains, strict=False):
            _paint(
                values.ravel(),
                detail.ravel(),
                share,
                gain,
                wanted.ravel(),
                layer.ravel(),
            )


@kernel
def _paint(
    base: Array, detail: Array, share: float, gain: float, wanted: Array, codes: Array
) -> None:
    weight = np.float32(share)
    for i in range(len(base)):
        value, before = (base[i] + weight * detail[i]) * gain + np.float32(0.5), codes[i]
        code = np.uint16(np.int32(min(max(value, np.float32(1)), np.float32(65535))))
        codes[i] = code if wanted[i] & (value == value) else before

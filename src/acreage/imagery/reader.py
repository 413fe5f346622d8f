"""Scenes' bands on the region's grid."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np

from acreage.arrays import Array
from acreage.grid import Grid, Window
from acreage.imagery.bands import SCL
from acreage.imagery.scenes import Pass, Scene
from acreage.io.rasters import GridReader


class SceneReader(ExitStack):
    """Keeps files open, so that GDAL decodes a block once for all the windows that share it."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self._grid = grid
        self._files: dict[tuple[str, bool], GridReader] = {}

    def over(self, copies: Pass, window: Window) -> Pass:
        return [s for s in copies if not (self._grid.window_around(s.bounds) & window).empty]

    def counts(self, copies: Pass, band: str, window: Window) -> Array:
        """How many passes a server's composite, which comes in abutting files, was made of."""
        total = np.zeros(window.shape, np.uint16)
        for scene in self.over(copies, window):
            total += self.read(scene, [band], window)[band].astype(np.uint16)
        return total

    def read(self, scene: Scene, bands: Sequence[str], window: Window) -> dict[str, Array]:
        """Stored values; all 0 for a band that the scene lacks."""
        by_file = defaultdict(list)
        for name in bands:
            if name in scene.bands:
                by_file[scene.bands[name].path, name == SCL].append(name)
        values = {name: np.zeros(window.shape, np.uint16) for name in {*bands} - {*scene.bands}}
        for (path, classes), names in by_file.items():
            if (path, classes) not in self._files:
                reader = GridReader(path, self._grid, classes=classes)
                self._files[path, classes] = self.enter_context(reader)
            indexes = [scene.bands[name].index for name in names]
            values.update(zip(names, self._files[path, classes].read(indexes, window), strict=True))
        return values

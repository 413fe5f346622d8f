"""One chain's crop map, before and after the vote."""

import json
from pathlib import Path

import numpy as np

from acreage.arrays import Array
from acreage.crops.vote import paint
from acreage.grid import Window
from acreage.grid.burn import burn
from acreage.io.parts import Parts
from acreage.io.tiles import Mosaic


class CropMap:
    def __init__(self, classes: Path, votes: Path | None = None) -> None:
        self.tiles = Mosaic(classes)
        self.region = self.tiles.tiling.region
        self.classes: list[str] = json.loads(self.tiles.tags()["CLASSES"])
        self._fields = Parts(votes) if votes else None
        self.stages = ["pixel", "voted"] if votes else ["pixel"]

    def read(self, window: Window) -> dict[str, Array]:
        """Class codes at each stage."""
        grid, codes = self.region.grid, self.tiles.read(["crop"], window)[0].astype(np.uint8)
        if self._fields is None:
            return {"pixel": codes}
        fields = self._fields.near(grid.box(window))
        return {"pixel": codes, "voted": paint(codes, fields, grid, window)}

    def counted(self, window: Window) -> dict[str, Array]:
        """Each stage, and then the voted classes with all but the fields masked."""
        stages, grid = self.read(window), self.region.grid
        if self._fields:
            outside = burn(self._fields.near(grid.box(window)).geometry, grid, window) == 0
            stages["voted_in_fields"] = np.ma.array(stages["voted"], mask=outside)
        return stages

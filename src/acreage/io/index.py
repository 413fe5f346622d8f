"""The list of a layer's tile files.

A step that reads around its own tile depends on this one file, not on every tile, which keeps
the job graph linear in the number of tiles.
"""

from pathlib import Path
from typing import Self

from acreage.grid import Tiling
from acreage.record import Record


class TileIndex(Record):
    tiling: Tiling
    extension: str
    # Snakemake compares small inputs by content, so the content must change with any tile.
    written_ns: dict[str, int]

    @classmethod
    def of(cls, tiling: Tiling, folder: Path, extension: str) -> Self:
        written = {t: (folder / f"{t}.{extension}").stat().st_mtime_ns for t in tiling.tiles}
        return cls(tiling=tiling, extension=extension, written_ns=written)

    def paths(self, index_path: Path) -> dict[str, Path]:
        return {tile: index_path.with_name(f"{tile}.{self.extension}") for tile in self.written_ns}

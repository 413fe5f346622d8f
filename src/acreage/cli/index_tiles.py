from acreage.cli.arguments import Out, Settings
from acreage.io.index import TileIndex
from acreage.plan.settings import Tiled


def main(settings: Settings, out: Out) -> None:
    """The index of FOLDER/TILE.tif is FOLDER/tif.index."""
    TileIndex.of(Tiled.load(settings).tiling, out.parent, out.stem).save(out)

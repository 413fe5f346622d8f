from acreage.cli.arguments import In, Out, Settings, Tile
from acreage.mosaics.assembly import write_mosaic_tile
from acreage.mosaics.layout import Layout
from acreage.plan.settings import Tiled


def main(settings: Settings, layout: In, tile: Tile, out: Out) -> None:
    write_mosaic_tile(out, Layout.load(layout), Tiled.load(settings).tiling, tile)

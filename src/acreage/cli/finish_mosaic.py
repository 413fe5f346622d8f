from acreage.cli.arguments import In, Out, Settings
from acreage.io.index import TileIndex
from acreage.mosaics.assembly import as_images, write_virtual
from acreage.mosaics.layout import Layout
from acreage.plan.settings import Tiled


def main(settings: Settings, layout: In, tiles: In, out: Out) -> None:
    """Writes NAME.vrt and NAME.rgb.vrt, and beside the tiles, images.json and images.rgb.json."""
    tiling, laid = Tiled.load(settings).tiling, Layout.load(layout)
    paths = TileIndex.load(tiles).paths(tiles)
    for suffix, eight_bit in (("", False), (".rgb", True)):
        write_virtual(out.with_suffix(f"{suffix}.vrt"), laid, tiling, paths, eight_bit)
        as_images(laid, tiling, paths, eight_bit).save(tiles.with_name(f"images{suffix}.json"))

from functools import partial

from acreage.cli.arguments import In, Out, Settings, Tile
from acreage.imagery.bands import RADAR
from acreage.imagery.composite import write_composite
from acreage.imagery.radar import reduce_radar
from acreage.imagery.scenes import SceneList
from acreage.plan.settings import CompositeRadar


def main(settings: Settings, scenes: In, tile: Tile, out: Out) -> None:
    job, found = CompositeRadar.load(settings), SceneList.load(scenes)
    reduce = partial(reduce_radar, speckle_window_px=job.speckle_window_px)
    write_composite(out, found, found.bands(RADAR), reduce, job, tile)

from functools import partial

from acreage.cli.arguments import In, Out, Settings, Tile
from acreage.imagery.bands import OPTICAL
from acreage.imagery.composite import write_composite
from acreage.imagery.optical import reduce_optical
from acreage.imagery.scenes import SceneList
from acreage.plan.settings import CompositeOptical


def main(settings: Settings, scenes: In, tile: Tile, out: Out) -> None:
    job, found = CompositeOptical.load(settings), SceneList.load(scenes)
    reduce = partial(reduce_optical, statistic=job.statistic, masked_classes=job.masked_classes)
    write_composite(out, found, found.bands(OPTICAL), reduce, job, tile)

from acreage.cli.arguments import In, Out, Settings
from acreage.imagery.levels import with_levels
from acreage.imagery.scenes import SceneList
from acreage.plan.settings import LevelRadar


def main(settings: Settings, scenes: In, out: Out) -> None:
    job = LevelRadar.load(settings)
    with_levels(SceneList.load(scenes), job.periods, job.region.grid).save(out)

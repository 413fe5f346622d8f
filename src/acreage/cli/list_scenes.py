from acreage.cli.arguments import OptionalIn, Out, Settings, report
from acreage.imagery.local import find_scenes
from acreage.imagery.scenes import SceneList
from acreage.plan.settings import ListScenes


def main(settings: Settings, out: Out, fetched: OptionalIn = None) -> None:
    job = ListScenes.load(settings)
    found = find_scenes(
        job.sources, job.periods, job.region, SceneList.load(fetched) if fetched else None
    )
    report(found.notes)
    found.save(out)

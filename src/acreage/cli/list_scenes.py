from acreage.cli.arguments import Out, Settings, report
from acreage.imagery.local import find_scenes
from acreage.plan.settings import ListScenes


def main(settings: Settings, out: Out) -> None:
    job = ListScenes.load(settings)
    found = find_scenes([*job.optical, *job.radar], job.periods, job.region)
    report(found.notes)
    found.save(out)

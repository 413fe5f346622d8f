from acreage.cli.arguments import Out, Settings
from acreage.imagery.search import search
from acreage.plan.settings import SearchScenes


def main(settings: Settings, out: Out) -> None:
    search(SearchScenes.load(settings)).save(out)

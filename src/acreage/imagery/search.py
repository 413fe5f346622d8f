"""Asking a sensor's remote sources which scenes they have."""

from datetime import date

from acreage.errors import InputError, some
from acreage.imagery.earth_engine.search import search_earth_engine
from acreage.imagery.remote import RemoteScene, SearchResult
from acreage.imagery.stac.search import search_catalogue
from acreage.plan.settings import SearchScenes


def search(job: SearchScenes) -> SearchResult:
    scenes: list[RemoteScene] = []
    empty = []
    for number, service in enumerate(job.services):
        found = (search_catalogue if service.stac else search_earth_engine)(job, number)
        scenes += found
        if not found:
            empty.append(service.stac or "Earth Engine")
    name = "Sentinel-2" if job.sensor == "optical" else "Sentinel-1 VV or VH"
    nothing = f"has no {name} scenes from {job.season} within {list(job.degrees)}"
    if not scenes:
        raise InputError(some(empty), nothing, "Check the region, the season and `collection`.")
    return SearchResult(
        searched=str(date.today()),
        scenes=sorted(scenes, key=lambda scene: (scene.time, scene.name)),
        notes=[f"{source} {nothing}." for source in empty],
    )

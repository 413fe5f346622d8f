"""The items of a STAC API, a static catalogue or a saved list."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapely
from pystac.utils import make_absolute_href
from pystac_client import Client

from acreage.config.catalogues import PRESETS
from acreage.errors import InputError
from acreage.grid import Bounds
from acreage.imagery.remote import RemoteScene
from acreage.imagery.stac.client import PatientIO, asking
from acreage.imagery.stac.items import Item, is_address, read_item
from acreage.plan.settings import SearchScenes

_PAGE_SIZE = 100


def search_catalogue(job: SearchScenes, source: int) -> list[RemoteScene]:
    service, io, area = job.services[source], PatientIO(), _area(job.degrees)
    address, collections = service.stac or "", service.collection
    if service.preset:
        address = service.address or PRESETS[service.preset].address
        collections = collections or PRESETS[service.preset].collections[job.sensor]
    if not is_address(address):
        address = str(Path(address).expanduser().absolute())
    scenes = {}
    with asking(address):
        root = io.read_json(address)
        if any("item-search" in standard for standard in root.get("conformsTo", [])):
            items = _searched(address, collections, job, io)
        else:
            items = _walked(root, address, io, set())
        for item in items:
            collection = item.json.get("collection")
            if collections and collection not in (None, *collections):
                continue
            if job.season.holds(item.time.date()) and (item.footprint or area).intersects(area):
                # Pages may overlap when the catalogue changes during a search.
                scenes[collection, item.json["id"]] = read_item(item, job.sensor, source)
    return [scene for scene in scenes.values() if scene.assets]


def _searched(
    address: str, collections: list[str] | None, job: SearchScenes, io: PatientIO
) -> Iterator[Item]:
    if not collections:
        raise InputError(address, "is a STAC API", "Name what to search in `collection`.")
    client = Client.open(address, stac_io=io, timeout=io.timeout)
    posting = any(link.extra_fields.get("method") == "POST" for link in client.get_links("search"))
    # One at a time, since not every server searches several.
    for collection in collections:
        days = f"{job.season.start}/{job.season.end}"
        found = client.search(
            method="POST" if posting else "GET",
            collections=collection,
            bbox=job.degrees,
            datetime=days,
            limit=_PAGE_SIZE,
        )
        for item in found.items_as_dicts():
            yield Item.listed(item, address)


def _walked(node: dict[str, Any], address: str, io: PatientIO, seen: set[str]) -> Iterator[Item]:
    if node.get("type") == "Feature":
        yield Item(node, address, address)
        return
    for item in node.get("features", []):
        yield Item.listed(item, address)
    for link in node.get("links", []):
        if link["rel"] in ("child", "item"):
            child = make_absolute_href(link["href"], address)
            if child not in seen:
                seen.add(child)
                yield from _walked(io.read_json(child), child, io, seen)


def _area(degrees: Bounds) -> shapely.Geometry:
    west, south, east, north = degrees
    spans = [(west, east)] if west <= east else [(west, 180), (-180, east)]
    return shapely.union_all([shapely.box(left, south, right, north) for left, right in spans])

"""The images that Earth Engine has of a place and season."""

from datetime import UTC, datetime, timedelta

from acreage.imagery.earth_engine.session import COLLECTIONS, earth_engine
from acreage.imagery.remote import RemoteScene
from acreage.plan.settings import SearchScenes

# An image that lacks one of these would be left out of the reply, so only certain ones are asked.
_PROPERTIES = {"optical": "PROCESSING_BASELINE", "radar": "relativeOrbitNumber_start"}


def search_earth_engine(job: SearchScenes, source: int) -> list[RemoteScene]:
    optical, after = job.sensor == "optical", job.season.end + timedelta(days=1)
    with earth_engine(job.services[source].earth_engine) as ee:
        images = (
            ee.ImageCollection(COLLECTIONS[job.sensor])
            .filterDate(str(job.season.start), str(after))
            .filterBounds(ee.Geometry.BBox(*job.degrees))
        )
        if not optical:
            images = images.filter(ee.Filter.eq("instrumentMode", "IW")).filter(
                ee.Filter.listContains("transmitterReceiverPolarisation", "VV")
            )
            images = images.filter(ee.Filter.listContains("transmitterReceiverPolarisation", "VH"))
        columns = ["system:index", "system:time_start", _PROPERTIES[job.sensor]]
        rows = images.reduceColumns(ee.Reducer.toList(len(columns)), columns).getInfo()["list"]
    return [
        RemoteScene(
            name=name,
            time=datetime.fromtimestamp(milliseconds / 1000, UTC).replace(tzinfo=None),
            baseline=float(value) if optical else 0,
            orbit="" if optical else str(int(value)),
            source=source,
        )
        for name, milliseconds, value in rows
    ]

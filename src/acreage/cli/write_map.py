import json

import geopandas as gpd

from acreage.cli.arguments import In, Many, OptionalIn, Out, Settings
from acreage.io.parts import Parts
from acreage.mosaics.layout import Layout
from acreage.plan.settings import WriteMap
from acreage.products.geopackage import write_geopackage
from acreage.shelterbelts.shelter import Sheltering


def main(
    settings: Settings,
    accuracy: In,
    layouts: Many,
    out: Out,
    fields: OptionalIn = None,
    belts: OptionalIn = None,
    verdicts: OptionalIn = None,
) -> None:
    job = WriteMap.load(settings)
    unseen = {path.parent.name: Layout.load(path).unseen for path in layouts}
    sheltering = Sheltering(gpd.read_parquet(belts), job.shelter) if belts and job.shelter else None
    write_geopackage(
        out,
        job.region,
        Parts(fields) if fields else [],
        json.loads(accuracy.read_bytes()),
        unseen,
        sheltering,
        gpd.read_parquet(verdicts) if verdicts else None,
        job.colours,
    )

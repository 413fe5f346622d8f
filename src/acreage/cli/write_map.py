import json

from acreage.cli.arguments import In, Many, OptionalIn, Out, Settings
from acreage.io.parts import Parts
from acreage.mosaics.layout import Layout
from acreage.plan.settings import WriteMap
from acreage.products.geopackage import write_geopackage


def main(
    settings: Settings, accuracy: In, layouts: Many, out: Out, fields: OptionalIn = None
) -> None:
    region = WriteMap.load(settings).region
    unseen = {path.parent.name: Layout.load(path).unseen for path in layouts}
    write_geopackage(
        out, region, Parts(fields) if fields else [], json.loads(accuracy.read_bytes()), unseen
    )

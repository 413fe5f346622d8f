import json

from acreage.cli.arguments import In, OptionalIn, Out, Settings
from acreage.io.parts import Parts
from acreage.plan.settings import WriteMap
from acreage.products.geopackage import write_geopackage


def main(settings: Settings, accuracy: In, out: Out, fields: OptionalIn = None) -> None:
    region = WriteMap.load(settings).region
    write_geopackage(
        out, region, Parts(fields) if fields else [], json.loads(accuracy.read_bytes())
    )

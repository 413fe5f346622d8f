from acreage.cli.arguments import In, Out, Settings
from acreage.io.parts import Parts, write_part
from acreage.plan.settings import MeasureBelts
from acreage.shelterbelts.assembly import belts_of


def main(settings: Settings, traces: In, out: Out) -> None:
    parts = Parts(traces)
    write_part(belts_of(parts, MeasureBelts.load(settings).shape, parts.grid), out)

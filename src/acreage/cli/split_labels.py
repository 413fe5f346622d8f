from acreage.cli.arguments import Out, Settings, report
from acreage.io.atomic import atomic
from acreage.labels.prepare import prepare_labels
from acreage.labels.store import Labels
from acreage.plan.settings import SplitLabels


def main(settings: Settings, out: Out) -> None:
    summary, samples, parcels = prepare_labels(SplitLabels.load(settings))
    report(summary.notes)
    with atomic(out) as draft:
        Labels.write(draft, summary, samples, parcels)

import numpy as np

from acreage.cli.arguments import Chain, In, Many, OptionalIn, Out, Settings, report
from acreage.crops.classifier import UNSELECTED
from acreage.crops.growing import Examples
from acreage.crops.sampled import read_sampled
from acreage.crops.training import train_classifier
from acreage.labels.store import Labels
from acreage.plan.settings import TrainForest


def main(
    settings: Settings,
    labels: In,
    composites: Many,
    chain: Chain,
    out: Out,
    features: OptionalIn = None,
) -> None:
    """Beside `out` goes a forest on all features, to show what selection gains."""
    job, known = TrainForest.load(settings), Labels(labels)
    names, values, sample, notes = read_sampled(known, composites, features, job.features.only)
    crop, parcel, group, fold = (
        known.samples[["crop", "parcel", "group", "fold"]].to_numpy()[sample].T
    )
    classes = known.summary.classes
    examples = Examples(values, crop, parcel, group, np.ones(len(crop)), len(classes))
    training = examples.rows(fold != known.test_fold(chain))
    classifier = unselected = train_classifier(training, names, classes, job, notes)
    if job.selection.enabled and (fold == known.test_fold(chain)).any():
        whole = job.model_copy(
            update={"selection": job.selection.model_copy(update={"enabled": False})}
        )
        unselected = train_classifier(training, names, classes, whole, notes)
    report(classifier.card.notes)
    unselected.save(out.with_name(UNSELECTED))
    classifier.save(out)

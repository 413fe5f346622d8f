from pathlib import Path

import numpy as np

from acreage.arrays import Array
from acreage.cli.arguments import Chain, In, Many, OptionalIn, Out, Settings, report
from acreage.crops.growing import Examples
from acreage.crops.training import train_classifier
from acreage.features.catalogue import available_features
from acreage.imagery.cube import Cube
from acreage.io.index import TileIndex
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
    job, known = TrainForest.load(settings), Labels(labels)
    mapped = Cube(composites).layers if composites else known.layers
    layers = [layer for layer in mapped if layer in known.layers] if known.layers else mapped
    names, notes = available_features(layers, job.features.only, texture=not known.layers)
    if features and not known.layers:
        sample, values = _sampled(features)
    else:
        sample, values = np.arange(len(known.samples)), known.table_features(names, known.samples)
    crop, parcel, group, fold = (
        known.samples[["crop", "parcel", "group", "fold"]].to_numpy()[sample].T
    )
    classes = known.summary.classes
    examples = Examples(values, crop, parcel, group, np.ones(len(crop)), len(classes))
    classifier = train_classifier(
        examples.rows(fold != known.test_fold(chain)), names, classes, job, notes
    )
    report(classifier.card.notes)
    classifier.save(out)


def _sampled(index: Path) -> tuple[Array, Array]:
    """In an order that does not depend on the tiles."""
    tiles = [dict(np.load(path)) for path in TileIndex.load(index).paths(index).values()]
    places, values = (np.hstack([tile[key] for tile in tiles]) for key in ("places", "values"))
    order = np.lexsort(places[::-1])
    return places[0, order], values[:, order]

"""Every sample's features: from the tiles that computed them, or from a ready table."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from acreage.arrays import Array
from acreage.features.catalogue import available_features
from acreage.imagery.cube import Cube
from acreage.io.index import TileIndex
from acreage.labels.store import Labels


class Sampled(NamedTuple):
    names: list[str]
    values: Array  # [feature, pixel]
    sample: Array  # by pixel
    notes: list[str]

    def features(self, names: list[str], pixels: Array) -> Array:
        return np.array([self.values[self.names.index(name), pixels] for name in names])


def read_sampled(
    labels: Labels, composites: list[Path], index: Path | None, only: list[str] | None
) -> Sampled:
    """In an order that does not depend on the tiles."""
    mapped = Cube(composites).layers if composites else labels.layers
    layers = [layer for layer in mapped if layer in labels.layers] if labels.layers else mapped
    names, notes = available_features(layers, only, texture=not labels.layers)
    if labels.layers or not index:
        return Sampled(
            names,
            labels.table_features(names, labels.samples),
            np.arange(len(labels.samples)),
            notes,
        )
    tiles = [dict(np.load(path)) for path in TileIndex.load(index).paths(index).values()]
    places, values = (np.hstack([tile[key] for tile in tiles]) for key in ("places", "values"))
    order = np.lexsort(places[::-1])
    return Sampled(names, values[:, order], places[0, order], notes)

"""scikit-learn's forests as ours, so that the two can be compared."""

from typing import Any

import numpy as np

from acreage.crops.forest import LEAF, Forest


def from_scikit_learn(model: Any) -> Forest:
    trees = [estimator.tree_ for estimator in model.estimators_]  # stored depth first, as ours
    # Rounded down, a float32 threshold divides float32 values just as the exact one does.
    nearest = [tree.threshold.astype(np.float32) for tree in trees]
    thresholds = [
        np.where(rounded > tree.threshold, np.nextafter(rounded, -np.inf), rounded)
        for rounded, tree in zip(nearest, trees, strict=True)
    ]
    return Forest.of(
        [tree.feature.clip(LEAF) for tree in trees],
        thresholds,
        [tree.children_right for tree in trees],
        [tree.value[:, 0] for tree in trees],
    )

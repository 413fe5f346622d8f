"""Growing a forest whose bootstrap draws whole parcels, and its out-of-bag importances."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel, threads
from acreage.crops.forest import LEAF, Forest
from acreage.crops.tree import grow_tree


class Examples(NamedTuple):
    values: Array  # [feature, pixel]; trees grow on them once they are binned
    crop: Array  # from 0
    parcel: Array  # pixels of one parcel are in or out of a tree's bag together
    group: Array  # and those of one group are in one fold
    weight: Array  # how many pixels each stands for when scoring
    classes: int

    def rows(self, rows: Array) -> "Examples":
        columns = (self.crop, self.parcel, self.group, self.weight)
        crop, parcel, group, weight = (column[rows] for column in columns)
        return Examples(self.values[:, rows].copy(), crop, parcel, group, weight, self.classes)

    def features(self, features: Array) -> "Examples":
        return self._replace(values=self.values[features])


class Shape(NamedTuple):
    trees: int
    features_per_split: int
    min_leaf_samples: int


def grow(examples: Examples, shape: Shape, seed: int) -> tuple[Forest, Array]:
    """The forest, and how often each tree drew each pixel."""
    _, first, parcel = np.unique(examples.parcel, return_index=True, return_inverse=True)
    # Drawn class by class, so that a class of a few parcels is in every tree.
    by_class = np.argsort(examples.crop[first], kind="stable")
    sizes = np.bincount(examples.crop[first])
    stops = sizes.cumsum().repeat(sizes)
    starts = stops - sizes.repeat(sizes)
    bins, crop = np.ascontiguousarray(examples.values), examples.crop.astype(np.uint8)

    def tree(number: int) -> tuple[Array, ...]:
        random = np.random.default_rng([seed, number])
        drawn = np.bincount(by_class[random.integers(starts, stops)], minlength=len(first))
        draws = drawn.astype(np.uint8)[parcel]
        return draws, *grow_tree(bins, crop, draws, examples.classes, *shape[1:], random)

    with ThreadPoolExecutor(threads()) as pool:
        draws, *nodes = zip(*pool.map(tree, range(shape.trees)), strict=True)
    return Forest.of(*nodes), np.array(draws)


def importances(forest: Forest, draws: Array, examples: Examples, seed: int) -> Array:
    """The rise in each tree's out-of-bag error when a feature is permuted, averaged over trees."""
    random = np.random.default_rng(seed)
    by_pixel = np.ascontiguousarray(examples.values.T)
    nodes = forest.feature, forest.threshold, forest.right, forest.shares.argmax(axis=1)
    rises = np.zeros(len(examples.values))
    for root, drawn in zip(forest.roots, draws, strict=True):
        if len(unseen := np.flatnonzero(drawn == 0)):
            donors = random.permutation(unseen)
            errors = _errors_added(by_pixel, examples.crop, unseen, donors, root, *nodes)
            rises += errors / len(unseen)
    return rises / len(draws)


@kernel
def _errors_added(
    values: Array,
    crop: Array,
    pixels: Array,
    donors: Array,
    root: int,
    feature: Array,
    threshold: Array,
    right: Array,
    verdict: Array,
) -> Array:
    """Only a feature on a pixel's own path can change its class, so only those are permuted."""
    added = np.zeros(values.shape[1])
    tried_on = np.full(values.shape[1], -1)
    for pixel, donor in zip(pixels, donors):  # noqa: B905 (numba has no `strict`)
        leaf = root
        while feature[leaf] != LEAF:
            leaf = leaf + 1 if values[pixel, feature[leaf]] <= threshold[leaf] else right[leaf]
        wrong = int(verdict[leaf] != crop[pixel])
        step = root
        while step != leaf:
            permuted = feature[step]
            if tried_on[permuted] != pixel:
                tried_on[permuted], node = pixel, step
                while feature[node] != LEAF:
                    value = values[donor if feature[node] == permuted else pixel, feature[node]]
                    node = node + 1 if value <= threshold[node] else right[node]
                added[permuted] += int(verdict[node] != crop[pixel]) - wrong
            step = step + 1 if values[pixel, permuted] <= threshold[step] else right[step]
    return added

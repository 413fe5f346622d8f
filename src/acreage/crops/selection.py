"""Recursive feature elimination and the grid search, both cross-validated by whole groups."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from acreage.arrays import Array
from acreage.config.crops import ForestGrid, Selection
from acreage.crops.forest import Forest
from acreage.crops.growing import Examples, Shape, grow, importances
from acreage.labels.dealing import deal

# Neighbouring pixels say little more than one does, so the searches use a few of each parcel.
_PIXELS_PER_PARCEL = 24
_MAX_PIXELS = 10_000
# The curve is smoothed over sizes about this far apart in ratio. Otherwise its highest point is
# usually a lucky one among the many small sizes.
_SMOOTHING = 1.3


def thinned(examples: Examples, seed: int) -> Examples:
    order = np.random.default_rng(seed).permutation(len(examples.crop))
    _, parcel, sizes = np.unique(examples.parcel[order], return_inverse=True, return_counts=True)
    rank = np.empty(len(order), int)
    rank[np.argsort(parcel, kind="stable")] = np.arange(len(order)) - np.repeat(
        sizes.cumsum() - sizes, sizes
    )
    kept = np.argsort(rank, kind="stable")[: min((rank < _PIXELS_PER_PARCEL).sum(), _MAX_PIXELS)]
    weight = sizes[parcel[kept]] / np.bincount(parcel[kept])[parcel[kept]]
    return examples.rows(order[kept])._replace(weight=weight)


def sizes_to_try(features: int, settings: Selection) -> list[int]:
    sizes = [features]
    while (size := sizes[-1]) > settings.min_features:
        few = settings.one_by_one_below
        smaller = min(max(math.floor(size * (1 - settings.drop_share)), few), size - 1)
        sizes.append(max(smaller, settings.min_features))
    return sizes


def select_features(
    examples: Examples, settings: Selection, seed: int
) -> tuple[Array, list[dict[str, float]]]:
    """The features kept, and accuracy by size. Each fold runs an elimination of its own."""
    sizes = sizes_to_try(len(examples.values), settings)
    folds = list(_folds(examples, settings.folds, seed)) if settings.enabled else []
    if not folds:
        return np.arange(sizes[0]), []
    correct = np.zeros(len(sizes))
    for train, test in folds:
        for step, (kept, forest) in enumerate(_eliminate(train, sizes, settings.trees, seed)):
            correct[step] += _correct(forest, test.features(kept))
    accuracy = correct / sum(test.weight.sum() for _, test in folds)
    distance = np.subtract.outer(np.log(sizes), np.log(sizes)) / np.log(_SMOOTHING)
    nearness = np.exp(-(distance**2) / 2)
    smoothed = nearness @ accuracy / nearness.sum(axis=1)
    best = len(sizes) - 1 - int(smoothed.round(9)[::-1].argmax())
    *_, (kept, _) = _eliminate(examples, sizes[: best + 1], settings.trees, seed)
    curve = [
        {"features": size, "accuracy": raw, "smoothed": smooth}
        for size, raw, smooth in zip(sizes, accuracy.tolist(), smoothed.tolist(), strict=True)
    ]
    return kept, curve


def _eliminate(
    examples: Examples, sizes: list[int], trees: int, seed: int
) -> Iterator[tuple[Array, Forest]]:
    kept = np.arange(sizes[0])
    for size, following in zip(sizes, [*sizes[1:], 0], strict=True):
        current = examples.features(kept)
        forest, draws = grow(current, Shape(trees, math.isqrt(size), 1), seed + size)
        yield kept, forest
        if following:
            ranking = np.argsort(-importances(forest, draws, current, seed + size), kind="stable")
            kept = kept[np.sort(ranking[:following])]


def search_grid(
    examples: Examples, grid: ForestGrid, seed: int
) -> tuple[Shape, list[dict[str, float]]]:
    """The most accurate shape of forest, and the accuracy of each."""
    features = len(examples.values)
    per_split = {
        math.isqrt(features) if n == "sqrt" else min(n, features) for n in grid.features_per_split
    }
    # Largest first, so that a tie goes to the forest with more trees and more choice.
    shapes = product(sorted(per_split, reverse=True), sorted(set(grid.min_leaf_samples)))
    correct = {
        Shape(trees, choice, leaf): 0.0
        for choice, leaf in shapes
        for trees in sorted(grid.trees, reverse=True)
    }
    folds = list(_folds(examples, grid.folds, seed)) if len(correct) > 1 else []
    for (train, test), shape in product(folds, correct):
        if shape.trees == max(grid.trees):
            forest, _ = grow(train, shape, seed)
        correct[shape] += _correct(forest.first(shape.trees), test)
    total = sum(float(test.weight.sum()) for _, test in folds)
    scores = [{**s._asdict(), "accuracy": n / total} for s, n in correct.items()] if folds else []
    return max(correct, key=correct.__getitem__), scores


def _folds(examples: Examples, folds: int, seed: int) -> Iterator[tuple[Examples, Examples]]:
    fold = deal(examples.group, examples.crop, folds, 0, np.random.default_rng(seed))
    for number in range(folds):
        if (fold == number).any():
            yield examples.rows(fold != number), examples.rows(fold == number)


def _correct(forest: Forest, test: Examples) -> float:
    return float(test.weight[forest.predict(test.values)[0] == test.crop].sum())

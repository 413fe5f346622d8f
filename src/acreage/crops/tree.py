"""One CART tree, by Gini impurity, on binned features.

Feature selection grows tens of thousands of trees. Counting into bins, where scikit-learn sorts at
every node, is what makes that a matter of seconds.
"""

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel
from acreage.crops.forest import LEAF

BINS = 256


def bin_features(values: Array) -> tuple[Array, Array]:
    """Bins of about equal count for [feature, pixel], and each bin's upper edge. Edges lie
    between observed values, so a feature with few distinct values loses nothing."""
    bins = np.empty(values.shape, np.uint8)
    edges = np.full((len(values), BINS), np.inf, np.float32)
    for row, binned, limits in zip(values, bins, edges, strict=True):
        distinct, counts = np.unique(row, return_counts=True)
        gaps = np.arange(len(distinct) - 1)
        if len(distinct) > BINS:
            quantiles = np.arange(1, BINS) * len(row) / BINS
            gaps = np.intersect1d(gaps, np.searchsorted(counts.cumsum(), quantiles))
        limits[: len(gaps)] = distinct[gaps] / 2 + distinct[gaps + 1] / 2
        binned[:] = np.searchsorted(limits, row)
    return bins, edges


@kernel
def grow_tree(
    bins: Array,
    crop: Array,
    draws: Array,
    classes: int,
    features_per_split: int,
    min_leaf_samples: int,
    random: np.random.Generator,
) -> tuple[Array, Array, Array, Array]:
    """A Forest's feature, threshold (a bin), right and shares. Pixels weigh their `draws`."""
    pixels = np.flatnonzero(draws).astype(np.uint32)
    most = 2 * len(pixels)
    feature, threshold = np.full(most, LEAF, np.int32), np.zeros(most, np.float32)
    right, shares = np.zeros(most, np.int32), np.zeros((most, classes))
    candidates = np.arange(len(bins))
    # For each bin: the weight of each class, then the number of pixels.
    histogram = np.zeros((BINS, classes + 1), np.int32)
    occupied, totals = np.empty(BINS + 1, np.uint8), np.empty((2, classes), np.int64)
    node, pending = -1, [(0, len(pixels), -1)]
    while pending:
        low, high, parent = pending.pop()
        node += 1
        if parent >= 0:
            right[parent] = node
        here = pixels[low:high]
        totals[0] = 0
        for pixel in here:
            totals[0, crop[pixel]] += draws[pixel]
        weight = totals[0].sum()
        for c in range(classes):
            shares[node, c] = totals[0, c] / weight
        if len(here) < 2 * min_leaf_samples or totals[0].max() == weight:
            continue

        best, tried = 0.0, 0
        for drawn in range(len(candidates)):
            swap = drawn + int(random.random() * (len(candidates) - drawn))
            candidates[drawn], candidates[swap] = candidates[swap], candidates[drawn]
            row = bins[candidates[drawn]]
            for pixel in here:
                histogram[row[pixel], crop[pixel]] += draws[pixel]
                histogram[row[pixel], classes] += 1
            filled = 0
            for index in range(BINS):
                occupied[np.uint64(filled)] = index
                filled += histogram[index, classes] > 0
            purity, limit = _best_cut(
                histogram, occupied[:filled], totals, len(here), min_leaf_samples
            )
            if purity > best:
                best, feature[node], threshold[node] = purity, candidates[drawn], limit
            tried += filled > 1  # a constant feature does not use up a try
            if tried == features_per_split:
                break
        if feature[node] == LEAF:
            continue

        row, middle = bins[feature[node]], 0
        for place in range(len(here)):
            pixel = here[place]
            here[place], here[middle] = here[middle], pixel
            middle += row[pixel] <= threshold[node]
        pending.append((low + middle, high, node))
        pending.append((low, low + middle, -1))
    size = node + 1
    return feature[:size].copy(), threshold[:size].copy(), right[:size].copy(), shares[:size].copy()


@kernel
def _best_cut(
    histogram: Array, occupied: Array, totals: Array, pixels: int, min_leaf_samples: int
) -> tuple[float, int]:
    """The highest sum of squared class weights over weight, on both sides, which is the lowest
    Gini impurity, and the bin midway across its gap. Empties the histogram."""
    classes = totals.shape[1]
    totals[1] = 0
    best, limit, passed = 0.0, 0, 0
    for place in range(len(occupied)):
        index = occupied[place]
        left = right = left_squares = right_squares = 0
        for c in range(classes):
            below = totals[1, c] + histogram[index, c]
            above = totals[0, c] - below
            totals[1, c], histogram[index, c] = below, 0
            left, left_squares = left + below, left_squares + below * below
            right, right_squares = right + above, right_squares + above * above
        passed += histogram[index, classes]
        histogram[index, classes] = 0
        if min_leaf_samples <= passed <= pixels - min_leaf_samples:
            purity = left_squares / left + right_squares / right
            if purity > best:
                best, limit = purity, (int(index) + occupied[place + 1] - 1) // 2
    return best, limit

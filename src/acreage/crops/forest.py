"""A random forest as plain arrays, and its prediction."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel

LEAF = -1
_BLOCK = 16384  # pixels that go down a tree together
_CHECK_EVERY = 8  # trees between looks at which votes are decided


class Forest(NamedTuple):
    """Nodes of all trees. A pixel goes to the next node if its feature is at most the threshold,
    and to node `right` if not."""

    roots: Array
    feature: Array  # LEAF at a leaf
    threshold: Array
    right: Array
    shares: Array  # [node, class]

    @classmethod
    def of(
        cls,
        feature: Sequence[Array],
        threshold: Sequence[Array],
        right: Sequence[Array],
        shares: Sequence[Array],
    ) -> "Forest":
        """From each tree's own arrays."""
        sizes = [len(tree) for tree in feature]
        roots = np.cumsum([0, *sizes[:-1]])
        return cls(
            roots.astype(np.int32),
            np.concatenate(feature).astype(np.int32),
            np.concatenate(threshold),
            (np.concatenate(right) + roots.repeat(sizes)).astype(np.int32),
            np.concatenate(shares),
        )

    def first(self, trees: int) -> "Forest":
        return self._replace(roots=self.roots[:trees])

    def predict(self, values: Array) -> tuple[Array, Array]:
        """Classes, counted from 0, and confidence, for [feature, pixel].

        A pixel stops once the remaining trees cannot change its class. Its confidence is the
        winner's share among the trees consulted, which are more than half."""
        return _predict(np.ascontiguousarray(values, np.float32), *self)

    def is_sound(self, features: int) -> bool:
        """Whether prediction, which checks no index, stays inside its arrays and ends."""
        nodes = np.arange(len(self.feature))
        splits = self.feature != LEAF
        return bool(
            [array.dtype for array in self] == ["int32", "int32", "float32", "int32", "float64"]
            and self.threshold.shape == self.right.shape == self.feature.shape == nodes.shape
            and self.shares.ndim == 2
            and len(self.shares) == len(nodes)
            and self.roots.ndim == 1
            and np.isin(self.roots, nodes).all()
            and ((self.feature >= LEAF) & (self.feature < features)).all()
            and ((self.right > nodes) & (self.right < len(nodes)))[splits].all()
        )


@kernel
def _predict(
    values: Array, roots: Array, feature: Array, threshold: Array, right: Array, shares: Array
) -> tuple[Array, Array]:
    # Each node deals its list of pixels to its children without a branch, where walking one pixel
    # down a tree would mispredict at every level.
    pixels, trees, classes = values.shape[1], len(roots), shares.shape[1]
    winners, confidence = np.empty(pixels, np.uint8), np.empty(pixels, np.float32)
    votes = np.empty((classes, _BLOCK), np.float64)
    undecided = np.empty(_BLOCK, np.uint16)
    lists = np.empty((2, _BLOCK), np.uint16)
    pending = np.empty((_BLOCK + 1, 4), np.int64)
    one = np.uint64(1)
    for start in range(0, pixels, _BLOCK):
        remaining = min(_BLOCK, pixels - start)
        undecided[:] = np.arange(_BLOCK)
        votes[:] = 0
        for tree in range(trees):
            for i in range(remaining):
                lists[0, i] = undecided[i]
            node, low, high, side, waiting = np.int64(roots[tree]), 0, remaining, 0, 0
            while True:
                if feature[node] != LEAF:
                    row, limit = np.uint64(feature[node]), threshold[node]
                    here, there, first = np.uint64(side), np.uint64(1 - side), np.uint64(start)
                    front, back = np.uint64(low), np.uint64(high - 1)
                    for place in range(np.uint64(low), np.uint64(high)):
                        pixel = lists[here, place]
                        above = np.uint64(values[row, first + pixel] > limit)
                        lists[there, front] = pixel
                        lists[there, back] = pixel
                        front += one - above
                        back -= above
                    middle, side = np.int64(front), 1 - side
                    if middle == low:
                        node = right[node]
                        continue
                    if middle < high:
                        pending[waiting, 0], pending[waiting, 1] = right[node], middle
                        pending[waiting, 2], pending[waiting, 3] = high, side
                        waiting += 1
                    node, high = node + 1, middle
                    continue
                for crop in range(classes):
                    share = shares[node, crop]
                    if share:
                        for place in range(np.uint64(low), np.uint64(high)):
                            votes[crop, lists[side, place]] += share
                if not waiting:
                    break
                waiting -= 1
                node, low = pending[waiting, 0], pending[waiting, 1]
                high, side = pending[waiting, 2], pending[waiting, 3]

            left = trees - 1 - tree
            if left and (2 * left >= trees or (tree - trees // 2) % _CHECK_EVERY):
                continue
            still = 0
            for i in range(remaining):
                pixel, winner, best, second = undecided[i], 0, -1.0, -1.0
                for crop in range(classes):
                    vote = votes[crop, pixel]
                    winner = crop if vote > best else winner
                    second, best = max(second, min(best, vote)), max(best, vote)
                winners[start + pixel], confidence[start + pixel] = winner, best / (tree + 1)
                undecided[still] = pixel
                still += best - second <= left
            remaining = still
            if not remaining:
                break
    return winners, confidence

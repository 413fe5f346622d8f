"""Boundary-backed merging: a dividing line stays only if the network sees a boundary along it."""

import heapq
from collections import defaultdict

import numpy as np

from acreage.arrays import Array

_BACKED_SHARE = 0.7


def merge_unbacked(numbers: Array, backed: Array) -> Array:
    """Merge neighbours, the least backed first, until each line is backed on 70% of its length.
    When two merge, their lines to a common neighbour become one."""
    lines: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    queue = []
    for a, b, support, length in _dividing_lines(numbers, backed).tolist():
        lines[a][b] = lines[b][a] = support, length
        queue.append((support / length, a, b, length))
    heapq.heapify(queue)
    merges = []
    while queue and queue[0][0] < _BACKED_SHARE:
        _, a, b, length = heapq.heappop(queue)
        if lines[a].get(b, (0, 0))[1] != length:  # the line has gone or grown since
            continue
        kept, gone = (a, b) if len(lines[a]) >= len(lines[b]) else (b, a)
        merges.append((gone, kept))
        for other, (support, length) in lines.pop(gone).items():
            del lines[other][gone]
            if other != kept:
                more = lines[kept].get(other, (0, 0))
                support, length = lines[kept][other] = lines[other][kept] = (
                    support + more[0],
                    length + more[1],
                )
                heapq.heappush(queue, (support / length, kept, other, length))
    renumbered = np.arange(numbers.max() + 1, dtype=numbers.dtype)
    for gone, kept in reversed(merges):
        renumbered[gone] = renumbered[kept]
    merged: Array = renumbered[numbers]
    return merged


def _dividing_lines(numbers: Array, backed: Array) -> Array:
    """Rows of two regions, their backed length and their whole length."""
    pairs, supports, count = [], [], int(numbers.max()) + 1
    for here, there in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        divided = (numbers[here] != numbers[there]) & (numbers[here] > 0) & (numbers[there] > 0)
        a, b = numbers[here][divided].astype(np.int64), numbers[there][divided]
        pairs.append(np.minimum(a, b) * count + np.maximum(a, b))
        supports.append((backed[here] | backed[there])[divided])
    keys, line, lengths = np.unique(np.concatenate(pairs), return_inverse=True, return_counts=True)
    support = np.bincount(line, np.concatenate(supports)).astype(int)
    return np.column_stack([keys // count, keys % count, support, lengths])

"""The hierarchical watershed by dynamics, cut at one depth."""

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel

_LEVELS = 254  # of a stored probability


def basins(boundary: Array, depth: float) -> Array:
    """Number the basins deeper than `depth`, on the 8-neighbour graph whose edges weigh the mean
    of their two pixels. Shallower ones join the basin that they would spill into."""
    levels = np.rint(boundary.clip(0, 1) * _LEVELS).astype(np.int16)
    return _basins(levels, 2 * _LEVELS * depth).reshape(boundary.shape)


@kernel
def find(parent: Array, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@kernel
def _basins(levels: Array, depth: float) -> Array:
    # Kruskal's algorithm. Where two trees meet, the shallower one's depth is its dynamics.
    height, width = levels.shape
    flat, size = levels.ravel(), height * width
    steps = np.array([1, width - 1, width, width + 1])
    absent = 2 * _LEVELS + 1
    weights = np.full(4 * size, absent, np.int16)
    for row in range(height):
        for col in range(width):
            pixel, down, right = row * width + col, row + 1 < height, col + 1 < width
            for way, inside in enumerate((right, down and col > 0, down, down and right)):
                if inside:
                    weights[4 * pixel + way] = flat[pixel] + flat[pixel + steps[way]]
    starts = np.append(0, np.bincount(weights, minlength=absent + 1).cumsum())
    edges, present = np.empty(4 * size, np.int32), starts[absent]
    for edge in range(4 * size):
        edges[starts[weights[edge]]] = edge
        starts[weights[edge]] += 1

    tree, basin = np.arange(size, dtype=np.int32), np.arange(size, dtype=np.int32)
    floor = np.full(size, absent, np.int16)
    for edge in edges[:present]:
        first, weight = edge // 4, weights[edge]
        second = first + steps[edge % 4]
        a, b = find(tree, first), find(tree, second)
        if a == b:
            continue
        if weight - max(floor[a], floor[b]) <= depth:
            x, y = find(basin, first), find(basin, second)
            basin[max(x, y)] = min(x, y)
        tree[max(a, b)], floor[min(a, b)] = min(a, b), min(floor[a], floor[b], weight)

    numbers, count = np.empty(size, np.int32), 0
    for pixel in range(size):
        root = find(basin, pixel)
        count += root == pixel
        numbers[pixel] = count if root == pixel else numbers[root]
    return numbers

"""Multiresolution segmentation (Baatz and Schäpe 2000)."""

from functools import cache

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel
from acreage.fields.watershed import find
from acreage.record import Record

_DITHER_PX = 64
_AREA, _PERIMETER, _TOP, _LEFT, _BOTTOM, _RIGHT, _HETEROGENEITY, _BANDS = range(8)
_END = -1


class MrsParameters(Record):
    scale: float
    shape: float
    compactness: float


def segment(image: Array, usable: Array, parameters: MrsParameters) -> Array:
    """Number the segments of [band, row, column] from 1; pixels not `usable` are 0."""
    bands, (rows, cols) = len(image), np.indices(usable.shape)
    # A region's row: the columns named above, then each band's sum, then its sum of squares.
    regions = np.empty((usable.size, _BANDS + 2 * bands))
    values = np.nan_to_num(image).reshape(bands, -1).T
    regions[:, :_HETEROGENEITY] = (1, 4, 0, 0, 1, 1)
    regions[:, _TOP:_HETEROGENEITY] += np.tile(np.stack([rows.ravel(), cols.ravel()], 1), 2)
    regions[:, _HETEROGENEITY] = parameters.shape * (3 * parameters.compactness + 1)
    regions[:, _BANDS:] = np.hstack([values, values.astype(np.float64) ** 2])
    # Starts are spread evenly, and alike in any two windows a multiple of the dither apart.
    turn = _dither()[rows % _DITHER_PX, cols % _DITHER_PX].ravel()
    order = np.argsort(turn, kind="stable")
    weights = (parameters.scale**2, parameters.shape, parameters.compactness)
    roots = _merge_all(regions, usable, order[usable.ravel()[order]], weights)
    return (np.unique(roots, return_inverse=True)[1] + 1).reshape(usable.shape) * usable


@cache
def _dither() -> Array:
    matrix = np.zeros((1, 1), np.uint16)
    while len(matrix) < _DITHER_PX:
        matrix = np.block([[4 * matrix, 4 * matrix + 2], [4 * matrix + 3, 4 * matrix + 1]])
    return matrix


@kernel
def _merge_all(
    regions: Array, usable: Array, order: Array, weights: tuple[float, float, float]
) -> Array:
    height, width = usable.shape
    size = height * width
    # Each region has a linked list of borders: rows of neighbour, shared length and next border.
    borders, ends = np.empty((4 * size, 3), np.int32), np.full((size, 2), _END, np.int32)
    for pixel in order:
        row, col = divmod(pixel, width)
        for way, (r, c) in enumerate(
            ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
        ):
            if 0 <= r < height and 0 <= c < width and usable[r, c]:
                border = 4 * pixel + way
                borders[border, 0], borders[border, 1], borders[border, 2] = (
                    r * width + c,
                    1,
                    ends[pixel, 0],
                )
                ends[pixel, 0], ends[pixel, 1] = (
                    border,
                    border if ends[pixel, 1] == _END else ends[pixel, 1],
                )
    parent, met = np.arange(size, dtype=np.int32), np.full(size, _END, np.int32)
    handled, graph = np.zeros(size, np.int32), (borders, ends, parent, met)
    for sweep in range(1, size + 1):
        merged = False
        for a in order:
            if handled[a] == sweep:
                continue
            b, shared, cost = _cheapest(a, regions, graph, weights)
            # Costs only fall along the chain, which ends at a pair that prefer each other.
            while cost < weights[0] and handled[b] != sweep:
                c, onward, lower = _cheapest(b, regions, graph, weights)
                if lower >= cost:
                    _absorb(a, b, shared, cost, regions)
                    borders[ends[a, 1], 2], ends[a, 1], parent[b] = ends[b, 0], ends[b, 1], a
                    handled[a] = handled[b] = sweep
                    merged = True
                    break
                a, b, shared, cost = b, c, onward, lower
        if not merged:
            break
        order = order[parent[order] == order]
    return np.array([find(parent, pixel) for pixel in range(size)])


@kernel
def _cheapest(
    a: int,
    regions: Array,
    graph: tuple[Array, Array, Array, Array],
    weights: tuple[float, float, float],
) -> tuple[int, int, float]:
    """A region's cheapest neighbour, their shared length and the cost. Tidies its list."""
    borders, ends, parent, met = graph
    border, last, ends[a, 0] = ends[a, 0], _END, _END
    while border != _END:
        b = borders[border, 0] = find(parent, borders[border, 0])
        if b != a and met[b] != _END:
            borders[met[b], 1] += borders[border, 1]
        elif b != a:
            met[b] = border
            if last == _END:
                ends[a, 0] = border
            else:
                borders[last, 2] = border
            last = border
        border = borders[border, 2]
    ends[a, 1] = last
    if last != _END:
        borders[last, 2] = _END

    _, shape, compactness = weights
    bands = (regions.shape[1] - _BANDS) // 2
    best, best_shared, lowest, border = _END, 0, np.inf, ends[a, 0]
    while border != _END:
        b, shared, border = borders[border, 0], borders[border, 1], borders[border, 2]
        met[b] = _END
        area, colour = regions[a, _AREA] + regions[b, _AREA], 0.0
        for band in range(_BANDS, _BANDS + bands):
            total = regions[a, band] + regions[b, band]
            squares = regions[a, band + bands] + regions[b, band + bands]
            colour += np.sqrt(max(area * squares - total * total, 0.0))  # area × deviation
        perimeter = regions[a, _PERIMETER] + regions[b, _PERIMETER] - 2 * shared
        box = max(regions[a, _BOTTOM], regions[b, _BOTTOM]) - min(
            regions[a, _TOP], regions[b, _TOP]
        )
        box += max(regions[a, _RIGHT], regions[b, _RIGHT]) - min(
            regions[a, _LEFT], regions[b, _LEFT]
        )
        form = perimeter * (compactness * np.sqrt(area) + (1 - compactness) * area / (2 * box))
        before = regions[a, _HETEROGENEITY] + regions[b, _HETEROGENEITY]
        cost = (1 - shape) * colour + shape * form - before
        if cost < lowest:
            best, best_shared, lowest = b, shared, cost
    return best, best_shared, lowest


@kernel
def _absorb(a: int, b: int, shared: int, cost: float, regions: Array) -> None:
    for column in range(regions.shape[1]):
        if column in (_TOP, _LEFT):
            regions[a, column] = min(regions[a, column], regions[b, column])
        elif column in (_BOTTOM, _RIGHT):
            regions[a, column] = max(regions[a, column], regions[b, column])
        else:
            regions[a, column] += regions[b, column]
    regions[a, _PERIMETER] -= 2 * shared
    regions[a, _HETEROGENEITY] += cost

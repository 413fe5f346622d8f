"""Bilinear resampling between the nodes of a lattice of exactly placed points."""

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel


@kernel
def resample(
    source: Array, nodes: Array, step: int, top: int, left: int, has_gaps: bool, out: Array
) -> None:
    """Fill `out`, [band, row, column], whose corner is `top` and `left` pixels past the first node.
    `nodes` holds the row and column in `source` of every `step`-th pixel's centre. Outside the
    source a value is NaN; beside its NaNs, the nearest."""
    bands, height, width = source.shape
    count = out.shape[2]
    places = np.empty((2, left + count + step), np.float32)
    corners, shares = np.empty(count, np.uint32), np.empty((2, count), np.float32)
    ramp = (np.arange(step) / step).astype(np.float32)
    one, below = np.uint32(1), np.uint32(width)
    for row in range(out.shape[1]):
        node, down = (top + row) // step, (top + row) % step / step
        for axis in range(2):
            line = nodes[axis, node] * (1 - down) + nodes[axis, node + 1] * down
            for n in range((left + count - 1) // step + 1):
                start, span = np.float32(line[n]), np.float32(line[n + 1] - line[n])
                part = places[axis, n * step : (n + 1) * step]
                for i in range(step):
                    part[i] = start + span * ramp[i]
        ys, xs = places[0, left : left + count], places[1, left : left + count]
        _split(ys, xs, height, width, corners, shares[0], shares[1])
        for band in range(bands):
            flat, values = source[band].ravel(), out[band, row]
            for i in range(count):
                at, v, u = corners[i], shares[0, i], shares[1, i]
                upper = flat[at] + u * (flat[at + one] - flat[at])
                lower = flat[at + below] + u * (flat[at + below + one] - flat[at + below])
                values[i] = upper + v * (lower - upper)
            for i in range(count if has_gaps else 0):
                v, u = shares[0, i], shares[1, i]
                if np.isnan(values[i]) and not np.isnan(v):
                    values[i] = flat[corners[i] + below * np.uint32(v > 0.5) + np.uint32(u > 0.5)]


@kernel
def _split(
    ys: Array, xs: Array, height: int, width: int, corners: Array, downs: Array, acrosses: Array
) -> None:
    """Each place as its upper left pixel and its shares of the next; NaN if it is outside."""
    zero, half = np.float32(0), np.float32(0.5)
    last_y, last_x = np.float32(height - 1), np.float32(width - 1)
    for i in range(len(ys)):
        y, x = ys[i], xs[i]
        inside = (y >= -half) & (y < last_y + half) & (x >= -half) & (x < last_x + half)
        y, x = min(max(y, zero), last_y), min(max(x, zero), last_x)
        row, col = min(np.int32(y), np.int32(height - 2)), min(np.int32(x), np.int32(width - 2))
        corners[i] = row * np.int32(width) + col
        downs[i] = y - np.float32(row) if inside else np.float32(np.nan)
        acrosses[i] = x - np.float32(col)

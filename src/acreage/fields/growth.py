"""Giving open pixels to the fields beside them."""

import numpy as np

from acreage.arrays import Array
from acreage.compute import kernel


@kernel
def grow_fields(ids: Array, open_land: Array, boundary: Array, steps: int) -> Array:
    """Each step adds the open pixels that share a side with a field, so fields stay in one piece
    and meet halfway. Of several neighbours, the least like a boundary wins."""
    ids, (height, width) = ids.copy(), ids.shape
    rows, cols = np.nonzero(open_land & (ids == 0))
    for _ in range(steps):
        claims = np.zeros(len(rows), ids.dtype)
        for i in range(len(rows)):
            lowest = np.inf
            for down, across in ((-1, 0), (0, -1), (0, 1), (1, 0)):
                row, col = rows[i] + down, cols[i] + across
                inside = 0 <= row < height and 0 <= col < width
                if inside and ids[row, col] and boundary[row, col] < lowest:
                    claims[i], lowest = ids[row, col], boundary[row, col]
        if not claims.any():
            break
        for i in range(len(rows)):
            ids[rows[i], cols[i]] = claims[i]
        rows, cols = rows[claims == 0], cols[claims == 0]
    return ids

"""From a raster of field ids to polygons whose neighbours share each edge exactly.

Edges are traced and simplified once, in cells of a fixed lattice, and each polygon is built from
its edges in every cell. Tiles play no part, and only one cell's pixels are in memory.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from acreage.arrays import Array
from acreage.grid import Window

CELL_PX = 256


class Edges(NamedTuple):
    lines: Array  # x is the column and y the row
    sides: Array  # [line, 2] ids


def outline_fields(
    fields: Array, extents: list[Window], read_ids: Callable[[Window], Array], tolerance_px: float
) -> Array:
    """One polygon for each of the sorted ids in `fields`, which lie within `extents`."""
    lines, owners = [np.empty(0, object)], [np.empty(0, int)]
    # A cell owns the edges along its top and left, so a field's far edges may be in the next.
    reaches = (Window(w.row, w.col, w.height + 1, w.width + 1) for w in extents)
    for cell in sorted({cell for reach in reaches for cell in reach.cells(CELL_PX)}):
        ids = read_ids(Window(cell.row - 1, cell.col - 1, CELL_PX + 1, CELL_PX + 1))
        edges = trace_cell(ids, cell, tolerance_px)
        line, side = np.nonzero(np.isin(edges.sides, fields))
        lines.append(edges.lines[line])
        owners.append(np.searchsorted(fields, edges.sides[line, side]))
    owner = np.concatenate(owners)
    order = np.argsort(owner, kind="stable")
    if not len(order):
        return np.empty(0, object)
    rings = shapely.multilinestrings(np.concatenate(lines)[order], indices=owner[order])
    polygons: Array = shapely.normalize(shapely.build_area(rings))
    return polygons


def trace_cell(ids: Array, cell: Window, tolerance_px: float) -> Edges:
    """`ids` covers the cell, with one more row above and one more column to the left."""
    row, col = np.nonzero(ids[1:, 1:] != ids[:-1, 1:])
    across = np.stack([col, row, col + 1, row], axis=1)
    row, col = np.nonzero(ids[1:, 1:] != ids[1:, :-1])
    down = np.stack([col, row, col, row + 1], axis=1)
    steps = shapely.linestrings(np.vstack([across, down]).reshape(-1, 2, 2))
    on_frame = np.append(across[:, 1] == 0, down[:, 0] == 0)
    # Lines run from junction to junction, or to the cell's frame.
    inner = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(steps[~on_frame])))
    inner = _pin_doubles(inner, cell)
    lines = np.concatenate([inner, steps[on_frame]])

    first, second = (
        shapely.get_coordinates(shapely.get_point(lines, n)).astype(int) for n in (0, 1)
    )
    col, row = np.minimum(first, second).T
    level = first[:, 1] == second[:, 1]
    sides = np.stack([ids[row + 1, col + 1], ids[row + 1 - level, col + level]], axis=1)
    if len(inner) and tolerance_px:
        # Simplified together, no line can cross or jump over another.
        together = shapely.simplify(shapely.multilinestrings(inner), tolerance_px)
        lines[: len(inner)] = shapely.get_parts(together)
    return Edges(shapely.transform(lines, lambda xy: xy + np.array([cell.col, cell.row])), sides)


def _pin_doubles(lines: Array, cell: Window) -> Array:
    """Cut at its farthest vertex each line that could collapse onto another or onto the frame."""
    ends = np.stack([shapely.get_coordinates(shapely.get_point(lines, n)) for n in (0, -1)], axis=1)
    corners = np.sort(ends @ (1, cell.width + 1), axis=1)
    _, pair, count = np.unique(corners, axis=0, return_inverse=True, return_counts=True)
    along_frame = ((ends[:, 0] == ends[:, 1]) & (ends[:, 0] % cell.width == 0)).any(axis=1)
    closed = corners[:, 0] == corners[:, 1]
    doubled = ((count[pair] > 1) | along_frame | closed) & (shapely.get_num_points(lines) > 2)
    parts = []
    for line, (start, end), ring in zip(
        lines[doubled], ends[doubled], closed[doubled], strict=True
    ):
        xy = shapely.get_coordinates(line)
        cuts = [_farthest(xy, start, end)]
        if ring:
            # A ring has no chord: cut it across, then cut each half.
            middle = int(np.hypot(*(xy - start).T).argmax())
            halves = (
                _farthest(half, start, xy[middle]) for half in (xy[: middle + 1], xy[middle:])
            )
            cuts = [next(halves), middle, middle + next(halves)]
        stops = sorted({0, *cuts, len(xy) - 1})
        parts += [shapely.LineString(xy[a : b + 1]) for a, b in pairwise(stops)]
    return np.concatenate([lines[~doubled], np.array(parts, object)])


def _farthest(xy: Array, start: Array, end: Array) -> int:
    return int(np.abs((xy - start) @ ((end - start)[::-1] * (1, -1))).argmax())

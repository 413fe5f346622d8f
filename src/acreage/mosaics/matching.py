"""Measuring how far an image is from another, and moving it there if the match can be trusted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage
from skimage.registration import phase_cross_correlation

from acreage.arrays import Array
from acreage.grid import Grid, Window
from acreage.mosaics.views import Viewer

_PATCH_PX = 128
_PATCHES_A_SIDE = 5
_LEAST_CORRELATION = 0.3
_AGREEMENT_PX = 1
_LEAST_PATCHES = 3
_SETTLED_PX = 0.05


class Match(NamedTuple):
    east_m: float
    north_m: float
    scatter_m: float  # of the patches that agree
    agreeing: int
    patches: int

    @property
    def reliable(self) -> bool:
        return self.agreeing >= max(_LEAST_PATCHES, self.patches / 4)


def patches_in(area: shapely.Geometry, grid: Grid) -> list[Window]:
    """Spread over the area, and wholly inside it. Smaller where it is small."""
    extent = grid.window_around(area.bounds)
    for size in (_PATCH_PX, _PATCH_PX // 2, _PATCH_PX // 4):
        cells = [w for w in extent.padded(-2).split(size) if w.shape == (size, size)]
        boxes = shapely.box(*np.reshape([grid.bounds(cell) for cell in cells], (-1, 4)).T)
        inside = np.flatnonzero(shapely.covers(area, boxes))
        if len(inside) >= 2 * _LEAST_PATCHES:
            break
    chosen = np.random.default_rng(0).permutation(inside)[: _PATCHES_A_SIDE**2]
    return [cells[number] for number in sorted(chosen)]


def align(
    viewer: Viewer, reference: Callable[[Window], Array], grid: Grid, area: shapely.Geometry
) -> Match:
    """Measured again after each move: a correlation's peak is drawn towards whole pixels, and is
    true only near zero."""
    targets = {patch: _edges(reference(patch)) for patch in patches_in(area, grid)}
    before, total, match = viewer.view, np.zeros(2), Match(0, 0, 0, 0, 0)
    for _ in range(3):
        measured = {
            patch: _shift(target, own)
            for patch, target in targets.items()
            if target is not None and (own := _edges(viewer.render(grid, patch))) is not None
        }
        shifts = np.reshape([shift for shift in measured.values() if shift is not None], (-1, 2))
        if not len(shifts):
            match = Match(0, 0, 0, 0, len(measured))
            break
        near = np.linalg.norm(shifts[:, None] - shifts, axis=2) <= _AGREEMENT_PX
        metres = shifts[near[near.sum(axis=1).argmax()], ::-1] * (1, -1) * grid.pixel_size_m
        move = np.median(metres, axis=0)
        total += move
        scatter = np.sqrt(((metres - move) ** 2).sum(axis=1).mean())
        east, north, scatter = np.round([*total, scatter], 2).tolist()
        match = Match(east, north, scatter, len(metres), len(measured))
        if not match.reliable:
            break
        viewer.move(move, area.centroid)
        if np.hypot(*move) < _SETTLED_PX * grid.pixel_size_m:
            break
    if not match.reliable:
        viewer.view = before
    return match


def _edges(image: Array) -> Array | None:
    """Edges stay where they are when crops change colour. Capped, so that clouds do not rule."""
    if np.isnan(image).mean() > 0.05 or not np.nanstd(image):
        return None
    strength = np.zeros(image.shape[1:])
    for band in image:
        slope = np.nan_to_num(ndimage.gaussian_gradient_magnitude(band, 0.8, truncate=3))
        strength += slope / max(slope.mean(), 1e-9)
    strength = np.minimum(strength, np.quantile(strength, 0.95))
    edges: Array = strength - ndimage.uniform_filter(strength, 9)
    return edges


def _shift(target: Array, moving: Array) -> Array | None:
    """Rows and columns by which to move, if the two then look alike."""
    taper = np.outer(*[np.hanning(len(target)) ** 0.5] * 2)
    shift: Array = phase_cross_correlation(
        target * taper, moving * taper, upsample_factor=50, normalization=None
    )[0]
    a, b = target * taper, ndimage.shift(moving, shift, order=1) * taper
    alike = (a * b).sum() > _LEAST_CORRELATION * np.sqrt((a * a).sum() * (b * b).sum())
    return shift if alike else None

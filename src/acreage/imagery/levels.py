"""How bright each radar pass is beside the others of its period.

Orbits see the ground at different angles, and dates at different moisture, so a plain mean steps
where a swath ends. Levels are measured where passes overlap, once for the whole region.
"""

import numpy as np

from acreage.arrays import Array
from acreage.config.season import Period
from acreage.grid import Grid, Window
from acreage.imagery.bands import RADAR
from acreage.imagery.radar import read_power
from acreage.imagery.reader import SceneReader
from acreage.imagery.scenes import SceneList

_PATCH_PX = 16
_PATCHES_A_SIDE = 16


def with_levels(found: SceneList, periods: list[Period], grid: Grid) -> SceneList:
    bands, patches, scenes = found.bands(RADAR), _patches(grid), []
    for passes in filter(None, map(found.passes, periods)):
        means = np.empty((len(bands), len(passes), len(patches)))
        for number, copies in enumerate(passes):
            with SceneReader(grid) as reader:
                for column, patch in enumerate(patches):
                    power = read_power(reader, copies, bands, patch)
                    means[:, number, column] = [_mean_if_covered(layer) for layer in power]
        levels = np.transpose([relative_levels(band) for band in means])
        levels /= np.average(levels, axis=0, weights=[copies[0].merged for copies in passes])
        for copies, level in zip(passes, levels.tolist(), strict=True):
            update = {"levels": dict(zip(bands, level, strict=True))}
            scenes += [scene.model_copy(update=update) for scene in copies]
    return found.model_copy(update={"scenes": scenes})


def relative_levels(means: Array) -> Array:
    """Fit power[pass, patch] = level[pass] × ground[patch], in logarithms; NaN is not covered.
    The levels average 1, and a pass that overlaps no other is taken as typical."""
    known = np.isfinite(means)
    logs = np.log(np.where(known, means, 1))
    share = known / np.maximum(known.sum(axis=0), 1)
    normal = np.diag(known.sum(axis=1)) - share @ known.T
    excess = (logs - known * (logs * share).sum(axis=0)).sum(axis=1)
    levels: Array = np.exp(np.linalg.lstsq(normal, excess, rcond=1e-9)[0])
    return levels / float(levels.mean())


def _mean_if_covered(power: Array) -> float:
    return float(power[power > 0].mean()) if (power > 0).mean() > 0.9 else np.nan


def _patches(grid: Grid) -> list[Window]:
    rows, cols = (
        np.linspace(0, max(size - _PATCH_PX, 0), np.clip(size // _PATCH_PX, 1, _PATCHES_A_SIDE))
        for size in (grid.height, grid.width)
    )
    return [Window(int(r), int(c), _PATCH_PX, _PATCH_PX) & grid.window for r in rows for c in cols]

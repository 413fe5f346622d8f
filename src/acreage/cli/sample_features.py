import numpy as np
import shapely

from acreage.cli.arguments import In, Many, Out, Settings, Tile
from acreage.features.catalogue import available_features
from acreage.features.compute import window_features
from acreage.imagery.cube import Cube
from acreage.io.atomic import atomic
from acreage.io.tiles import BLOCK_PX
from acreage.labels.pixels import sample_pixels
from acreage.labels.store import Labels
from acreage.plan.settings import SampleFeatures

# Large polygons are thinned, so that the forest's training set stays about this size.
_TOTAL_PIXELS = 200_000
_MOST_PER_SAMPLE = 1000


def main(settings: Settings, labels: In, composites: Many, tile: Tile, out: Out) -> None:
    job, known, cube = SampleFeatures.load(settings), Labels(labels), Cube(composites)
    region, shapes = job.tiling.region, known.samples.geometry.to_numpy()
    names, _ = available_features(cube.layers, job.features.only, texture=True)
    places, values = [np.empty((3, 0), int)], [np.empty((len(names), 0), np.float32)]
    if not known.layers:
        most = np.clip(_TOTAL_PIXELS / len(shapes), 4, _MOST_PER_SAMPLE)
        extent = job.tiling.window(tile)
        near = np.sort(shapely.STRtree(shapes).query(region.grid.box(extent)))
        windows = region.windows(BLOCK_PX, extent)
        for window, sample, (row, col) in sample_pixels(shapes[near], region.grid, windows, most):
            inside = region.contains(window)[row, col]
            places.append(np.array([near[sample], row + window.row, col + window.col])[:, inside])
            pixels = row[inside], col[inside]
            values.append(window_features(names, cube, window, job.features.texture, pixels))
    with atomic(out) as draft:
        np.savez(draft, places=np.hstack(places), values=np.hstack(values))

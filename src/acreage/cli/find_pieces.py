import numpy as np
from scipy import ndimage

from acreage.cli.arguments import In, Out, Settings, Tile
from acreage.fields.pieces import concatenate, describe
from acreage.io.atomic import atomic
from acreage.io.cover import open_cover
from acreage.io.tiles import Mosaic, write_tile
from acreage.learning.prediction import decode
from acreage.plan.settings import FindPieces

_WINDOW_PX = 1024


def main(settings: Settings, probabilities: In, tile: Tile, out: Out) -> None:
    """Also writes the pieces' table, beside the raster."""
    job, layers = FindPieces.load(settings), Mosaic(probabilities)
    grid, extent, mask = job.tiling.grid, job.tiling.window(tile), job.cropland_mask
    cropland = mask and open_cover(mask.path, mask.layer, mask.values, grid)
    parts, count = [], 0
    with write_tile(out, grid, extent, ["piece"], "uint32") as raster:
        for window in job.tiling.region.windows(_WINDOW_PX, extent):
            field, boundary = decode(layers.read(["extent", "boundary"], window))
            interior = (field >= job.extent_threshold) & (boundary < job.boundary_threshold)
            numbers, found = ndimage.label(interior)
            parts.append(
                describe(numbers, cropland(window) if cropland else interior, window, grid)
            )
            raster.write(np.where(interior, numbers + count, 0).astype(np.uint32)[None], window)
            count += found
        with atomic(out.with_suffix(".npz")) as draft:
            np.savez(draft, **concatenate(parts)._asdict())

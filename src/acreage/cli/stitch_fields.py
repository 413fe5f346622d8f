import numpy as np

from acreage.cli.arguments import In, Out, Settings
from acreage.fields.pieces import Pieces, concatenate, stitch
from acreage.io.atomic import atomic
from acreage.io.index import TileIndex
from acreage.plan.settings import StitchFields


def main(settings: Settings, pieces: In, out: Out) -> None:
    """For each tile: its pieces' field ids, and the fields that start in it, with their bounds."""
    job, index = StitchFields.load(settings), TileIndex.load(pieces)
    tiles = {
        t: Pieces(**np.load(path.with_suffix(".npz"))) for t, path in index.paths(pieces).items()
    }
    fields = stitch(concatenate(tiles.values()), job.min_area_px)
    ends = np.cumsum([len(tile.area_px) for tile in tiles.values()])
    arrays, first_pixel = {}, np.append(-1, fields.first_pixel)
    for (name, tile), ids in zip(
        tiles.items(), np.split(fields.field_of_piece, ends[:-1]), strict=True
    ):
        own = np.sort(ids[first_pixel[ids] == tile.first_pixel])
        arrays[f"{name}/ids"] = np.append(np.uint32(0), ids)
        arrays[f"{name}/own"] = np.column_stack([own, fields.bounds[own - 1]])
    with atomic(out) as draft:
        np.savez(draft, allow_pickle=False, **arrays)

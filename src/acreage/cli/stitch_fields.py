import numpy as np

from acreage.cli.arguments import In, Out, Settings
from acreage.fields.pieces import concatenate, stitch
from acreage.fields.storing import read_pieces
from acreage.io.atomic import atomic
from acreage.io.index import TileIndex
from acreage.plan.settings import StitchFields


def main(settings: Settings, pieces: In, out: Out) -> None:
    """For each tile: its pieces' field ids, and the fields that start in it, with their bounds."""
    job, paths = StitchFields.load(settings), TileIndex.load(pieces).paths(pieces)
    tables, least_areas = zip(*map(read_pieces, paths.values()), strict=True)
    fields = stitch(concatenate(tables), least_areas[0], by_majority=job.by_majority)
    ids_by_tile = np.split(
        fields.field_of_piece, np.cumsum([len(t.area_px) for t in tables[:-1]], dtype=int)
    )
    arrays, first_pixel = {}, np.append(-1, fields.first_pixel)
    for tile, table, ids in zip(paths, tables, ids_by_tile, strict=True):
        own = np.sort(ids[first_pixel[ids] == table.first_pixel])
        arrays[f"{tile}/ids"] = np.append(np.uint32(0), ids)
        arrays[f"{tile}/own"] = np.column_stack([own, fields.bounds[own - 1]])
    with atomic(out) as draft:
        np.savez(draft, allow_pickle=False, **arrays)

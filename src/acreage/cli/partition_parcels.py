import numpy as np
import shapely

from acreage.cli.arguments import Out, Settings, report
from acreage.io.parts import write_part
from acreage.labels.parcels import read_parcels
from acreage.plan.settings import PartitionParcels


def main(settings: Settings, out: Out) -> None:
    """Writes OUT/TILE.parquet for every tile. A parcel goes to the first tile that it touches."""
    job, notes = PartitionParcels.load(settings), list[str]()
    tiling = job.tiling
    parcels = read_parcels(job.parcels, tiling.region, notes)
    report(notes)
    waiting = np.ones(len(parcels), bool)
    tree = shapely.STRtree(parcels.geometry)
    for tile in tiling.tiles:
        near = np.sort(tree.query(tiling.grid.box(tiling.window(tile)), predicate="intersects"))
        write_part(parcels.iloc[near[waiting[near]]], out / f"{tile}.parquet")
        waiting[near] = False

from acreage.arrays import Array
from acreage.cli.arguments import In, Out, Settings, Tile
from acreage.fields.instances import chosen_thresholds, delineate
from acreage.fields.storing import write_pieces
from acreage.grid import Window
from acreage.io.cover import open_cover
from acreage.io.tiles import Mosaic
from acreage.learning.card import ModelCard
from acreage.learning.prediction import decode
from acreage.plan.settings import FindPieces


def main(settings: Settings, model: In, probabilities: In, tile: Tile, out: Out) -> None:
    job, card, layers = FindPieces.load(settings), ModelCard.of(model), Mosaic(probabilities)
    grid, mask = job.tiling.grid, job.cropland_mask
    thresholds = chosen_thresholds(card.thresholds, job.delineation)
    gap_px = int(job.delineation.max_gap_m / grid.pixel_size_m + 1e-6)

    def separate(window: Window) -> Array:
        extent, boundary = decode(layers.read(["extent", "boundary"], window))
        return delineate(extent, boundary, thresholds, card.boundary_px, gap_px)

    cropland = open_cover(mask, grid) if mask else None
    write_pieces(out, separate, cropland, thresholds.min_area_px, job.tiling, tile)

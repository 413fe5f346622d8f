from acreage.cli.arguments import In, Out, Settings, Tile
from acreage.errors import InputError
from acreage.io.tiles import BLOCK_PX, Mosaic, write_tile
from acreage.learning.card import ModelCard
from acreage.learning.engine import Engine
from acreage.learning.image import CompositeImage
from acreage.learning.prediction import predict_tile
from acreage.plan.settings import PredictFields


def main(settings: Settings, model: In, composites: In, tile: Tile, out: Out) -> None:
    job, card, engine = PredictFields.load(settings), ModelCard.of(model), Engine.of(model)
    card.require_pixel_size(job.tiling.grid.pixel_size_m, model)
    image = CompositeImage(Mosaic(composites), card.bands, job.periods, job.dates, card.periods)
    if image.periods < card.periods:
        found = f"takes {card.periods} periods, but only {image.periods} have a clear view"
        raise InputError(model, found, "Widen the season, or train a network on this one.")
    extent = job.tiling.window(tile)
    parts = job.tiling.region.windows(BLOCK_PX, extent)
    with write_tile(out, job.tiling.grid, extent, card.layers, "uint8") as raster:
        for part, codes in predict_tile(
            lambda pixels: engine(card.scaling.apply(pixels)),
            image.read,
            len(card.layers),
            extent,
            parts,
            job.prediction,
        ):
            raster.write(codes, part)

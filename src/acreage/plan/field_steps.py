"""The steps that find fields, and the grid that they work on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from acreage.config import Config
from acreage.config.fields import Fields
from acreage.config.season import Period
from acreage.errors import InputError
from acreage.grid import Grid, Region, Tiling
from acreage.imagery.images import MOST_ENLARGEMENT, native_pixel_size_m
from acreage.learning.card import ModelCard
from acreage.learning.ftw_registry import FTW_PIXEL_SIZE_M
from acreage.plan import settings as s
from acreage.record import Record

_IMAGE_TILE_PX = 8192
_MRS_LEAST_AREA_M2 = 400


def is_checkpoint(model: Path | None) -> bool:
    return bool(model and model.suffix.lower() in (".ckpt", ".pt", ".pth"))


def field_steps(
    config: Config,
    fields: Fields,
    crop_tiling: Tiling,
    periods: list[Period],
    mosaic_size_m: float | None,
) -> Iterator[tuple[str, Record]]:
    tiling = _tiling(fields, crop_tiling, mosaic_size_m)
    yield "index_tiles.fields", s.Tiled(tiling=tiling)
    if fields.parcels:
        yield "partition_parcels", s.PartitionParcels(tiling=tiling, parcels=fields.parcels)
        return
    if fields.images:
        periods = []
    if fields.images and fields.images.path:
        yield "list_images", s.ListImages(region=tiling.region, images=fields.images)
    from_labels: dict[str, Any] = {
        "region": tiling.region,
        "periods": periods,
        "input": fields.input,
        "labels": fields.labels,
        "reference": fields.reference,
        "cropland_mask": fields.cropland_mask,
        "seed": config.seed,
    }
    if fields.method == "mrs":
        assert fields.cropland_mask
        least_px = max(int(_MRS_LEAST_AREA_M2 / tiling.grid.pixel_size_m**2), 1)
        yield "tune_mrs", s.TuneMrs(**from_labels, mrs=fields.mrs)
        yield (
            "segment_fields",
            s.SegmentFields(
                tiling=tiling,
                periods=periods,
                input=fields.input,
                cropland_mask=fields.cropland_mask,
                min_area_px=fields.delineation.min_area_px or least_px,
            ),
        )
    else:
        checkpoint = fields.model if is_checkpoint(fields.model) else None
        if fields.origin == "training":
            if not fields.training.start_from:
                yield (
                    "fetch_encoder",
                    s.FetchEncoder(architecture=fields.method, network=fields.network),
                )
            yield (
                "train_fields",
                s.TrainFields(
                    **from_labels,
                    architecture=fields.method,
                    network=fields.network,
                    training=fields.training,
                    simulated=config.simulation is not None,
                ),
            )
        elif checkpoint or fields.ftw_model:
            yield (
                "import_model",
                s.ImportModel(
                    checkpoint=checkpoint,
                    registry_name=fields.ftw_model,
                    enlargement=fields.ftw_enlargement,
                ),
            )
        yield (
            "predict_fields",
            s.PredictFields(
                tiling=tiling,
                periods=periods,
                dates=fields.input.dates,
                model=None if checkpoint else fields.model,
                prediction=fields.prediction,
            ),
        )
        # Simplifying comes later, and must not rerun this.
        separating = fields.delineation.model_copy(update={"simplify_px": 0})
        yield (
            "find_pieces",
            s.FindPieces(tiling=tiling, delineation=separating, cropland_mask=fields.cropland_mask),
        )
    yield "stitch_fields", s.StitchFields(by_majority=fields.method == "mrs")
    yield "outline_fields", s.OutlineFields(simplify_px=fields.delineation.simplify_px)


def _tiling(fields: Fields, crops: Tiling, mosaic_size_m: float | None) -> Tiling:
    """Ready images are resampled to a model's pixel size. Composites must already have it."""
    region, grid, images = crops.region, crops.grid, fields.images
    model = fields.model or fields.training.start_from
    needed: float | None = None
    if fields.ftw_model or is_checkpoint(fields.model):
        needed = FTW_PIXEL_SIZE_M
    elif model:
        card = ModelCard.of(model)
        needed = card.pixel_size_m
        if not ({"extent", "background"} & set(card.layers) or fields.cropland_mask):
            found = "draws boundaries alone, so villages and ponds would become fields"
            raise InputError(model, found, "Add fields.cropland_mask.")
    chosen = images.pixel_size_m if images else grid.pixel_size_m
    if needed and chosen and needed != chosen:
        key = "fields.images.pixel_size_m" if images else "grid.pixel_size_m"
        found = f"was trained on {needed:g} m pixels, not {chosen:g} m"
        raise InputError(model or fields.ftw_model, found, f"Set {key} to {needed:g}.")
    if not images:
        return Tiling(region=region, tile_size_px=fields.tile_size_px or crops.tile_size_px)
    native = mosaic_size_m if images.mosaic and mosaic_size_m else native_pixel_size_m(images, grid)
    if images.mosaic and native > MOST_ENLARGEMENT * (needed or chosen or native):
        found = f"has {native:g} m pixels, too coarse for work at {needed or chosen:g} m"
        raise InputError(f"Mosaic {images.mosaic}", found, "Give a model for this pixel size.")
    own = Grid.covering(region.outline.bounds, grid.crs, needed or chosen or native)
    region = Region(grid=own, outline_wkb=region.outline_wkb)
    return Tiling(region=region, tile_size_px=fields.tile_size_px or _IMAGE_TILE_PX)

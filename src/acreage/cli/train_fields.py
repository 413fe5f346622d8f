import logging
import shutil

import torch

from acreage.cli.arguments import Chain, In, Out, Settings
from acreage.errors import InputError
from acreage.fields.truth import Background, ParcelTruth
from acreage.fields.tuning import tune_thresholds
from acreage.io.atomic import atomic
from acreage.labels.store import Labels
from acreage.learning.blocks import Blocks, read_blocks
from acreage.learning.card import CARD, ModelCard
from acreage.learning.chips import Chips, margin_px
from acreage.learning.export import export
from acreage.learning.image import Image, open_image
from acreage.learning.models import image_for, runner
from acreage.learning.training import train
from acreage.learning.validation import Validation
from acreage.learning.weights import build_network, load_network
from acreage.networks.base import Network
from acreage.plan.fingerprint import digest, listing
from acreage.plan.settings import TrainFields


def main(
    settings: Settings, labels: In, image: In, chain: Chain, checkpoints: Out, out: Out
) -> None:
    job, known = TrainFields.load(settings), Labels(labels)
    grid, training = job.region.grid, job.training
    torch.manual_seed(job.seed)
    if start := training.start_from:
        before = ModelCard.of(start)
        imagery = image_for(start, before, image, job.input.dates, job.periods, grid)
        network = load_network(start, before)
    else:
        imagery = open_image(image, job.input, job.periods, grid)
        network = build_network(job.architecture, len(imagery.bands) * imagery.periods, job.network)
    if training.chip_px % network.multiple_px:
        remedy = f"Give a multiple of {network.multiple_px}."
        raise InputError("fields.training.chip_px", "does not suit this network", remedy)

    background = Background(job.labels, job.cropland_mask, job.reference, job.region)
    tested = known.hidden_parcels(chain)
    truth = ParcelTruth(
        known.parcels, tested, job.labels, background, grid, training.boundary_px, job.seed
    )
    blocks = read_blocks(imagery, truth, max(256, training.chip_px), margin_px(training.chip_px))
    card = _card(job, network, imagery, blocks)
    if start:
        card = card.model_copy(
            update={key: getattr(before, key) for key in ("architecture", "network", "scaling")}
        )
    chips, validation = (
        Chips(blocks, card.scaling, training, job.seed),
        Validation(blocks.validation, card),
    )

    # A checkpoint is of use only to the very same training.
    key = digest([settings.name, settings.read_bytes(), *listing(labels), *listing(image)])
    curve = train(network, chips, validation.dice, training, checkpoints / f"{key}.pt")
    with atomic(out) as draft:
        card = export(network, card, chips, validation, draft)
        sizes = known.parcels.area[~tested].to_numpy() / grid.pixel_size_m**2
        predictions = validation.predict(runner(draft, card))
        thresholds = tune_thresholds(predictions, blocks.validation, sizes, training.boundary_px)
        logging.getLogger("acreage").info("Runs as %s, with %s.", card.runs_as, thresholds[0])
        data = {
            "labels": job.labels.file.name + (" (simulated)" if job.simulated else ""),
            "parcels": truth.training_parcels,
            "steps": curve[-1]["step"],
        } | ({"started_from": str(start)} if start else {})
        update = {"curve": curve, "thresholds": thresholds, "training_data": data}
        card.model_copy(update=update).save(draft / CARD)
    shutil.rmtree(checkpoints)


def _card(job: TrainFields, network: Network, imagery: Image, blocks: Blocks) -> ModelCard:
    return ModelCard(
        bands=imagery.bands,
        periods=imagery.periods,
        units=imagery.units,
        pixel_size_m=imagery.grid.pixel_size_m,
        scaling=blocks.scaling(),
        layers=list(network.layers),
        window_px=job.training.chip_px if network.pools_globally else 512,
        window_multiple_px=network.multiple_px,
        boundary_px=job.training.boundary_px,
        architecture=job.architecture,
        network=job.network,
    )

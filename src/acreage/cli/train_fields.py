import shutil

import torch

from acreage.cli.arguments import Chain, In, Out, Settings
from acreage.fields.truth import ParcelTruth, open_background
from acreage.io.atomic import atomic
from acreage.io.tiles import Mosaic
from acreage.labels.store import Labels
from acreage.learning.card import CARD, ModelCard
from acreage.learning.chips import Chips
from acreage.learning.export import export
from acreage.learning.image import CompositeImage
from acreage.learning.training import train
from acreage.networks.unet import UNet
from acreage.plan.fingerprint import digest, listing
from acreage.plan.settings import TrainFields


def main(
    settings: Settings, labels: In, composites: In, chain: Chain, checkpoints: Out, out: Out
) -> None:
    job, known = TrainFields.load(settings), Labels(labels)
    image = CompositeImage(
        Mosaic(composites), job.input.bands, job.periods, job.input.dates, job.input.max_periods
    )
    background = open_background(job.labels, job.cropland_mask, image.region)
    truth = ParcelTruth(known.parcels, known.test_fold(chain), background, image.region, job.seed)
    chips = Chips(image, truth, truth.labelled, job.training.chip_px, job.seed)
    torch.manual_seed(job.seed)
    network = UNet(len(chips.scaling.mean), job.training.width)

    # A checkpoint is of use only to the very same training.
    key = digest([settings.name, settings.read_bytes(), *listing(labels), *listing(composites)])
    curve = train(network, chips, job.training, checkpoints / f"{key}.pt")
    with atomic(out) as draft:
        precision, scores = export(network, chips, draft)
        ModelCard(
            architecture="unet",
            width=job.training.width,
            layers=list(network.layers),
            bands=image.bands,
            periods=image.periods,
            pixel_size_m=image.region.grid.pixel_size_m,
            scaling=chips.scaling,
            training_data={
                "labels": job.labels.parcels.path.name + (" (simulated)" if job.simulated else ""),
                "parcels": truth.training_parcels,
                "steps": job.training.steps,
            },
            curve=curve,
            validation_dice=scores,
            precision=precision,
        ).save(draft / CARD)
    shutil.rmtree(checkpoints)

import logging
import shutil

from acreage.cli.arguments import Chain, In, Out, Settings
from acreage.fields.truth import Background, ParcelTruth
from acreage.fields.tuning import tune_thresholds
from acreage.io.atomic import atomic
from acreage.labels.store import Labels
from acreage.learning.card import CARD
from acreage.learning.fitting import fit
from acreage.learning.models import runner
from acreage.plan.fingerprint import digest, listing
from acreage.plan.settings import TrainFields


def main(
    settings: Settings, labels: In, image: In, chain: Chain, checkpoints: Out, out: Out
) -> None:
    job, known = TrainFields.load(settings), Labels(labels)
    grid, rim_px, tested = job.region.grid, job.training.boundary_px, known.hidden_parcels(chain)
    background = Background(job.labels, job.cropland_mask, job.reference, job.region)
    truth = ParcelTruth(known.parcels, tested, job.labels, background, grid, rim_px, job.seed)
    # A checkpoint is of use only to the very same training.
    key = digest([settings.name, settings.read_bytes(), *listing(labels), *listing(image)])
    with atomic(out) as draft:
        card, _, validation = fit(job, image, truth, checkpoints / f"{key}.pt", draft)
        sizes = known.parcels.area[~tested].to_numpy() / grid.pixel_size_m**2
        predictions = validation.predict(runner(draft, card))
        thresholds = tune_thresholds(predictions, validation.blocks, sizes, rim_px)
        logging.getLogger("acreage").info("Runs as %s, with %s.", card.runs_as, thresholds[0])
        data = card.training_data | {
            "labels": job.labels.file.name + " (simulated)" * job.simulated,
            "parcels": truth.training_parcels,
        }
        card.model_copy(update={"thresholds": thresholds, "training_data": data}).save(draft / CARD)
    shutil.rmtree(checkpoints)

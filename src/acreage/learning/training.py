"""The training loop."""

import logging
import time
from functools import partial
from pathlib import Path
from typing import Any

import torch

from acreage.arrays import Array
from acreage.config.fields import Training
from acreage.io.atomic import atomic
from acreage.learning.chips import Chips, dice_score
from acreage.networks.base import Network

_VALIDATIONS = 10
_CHECKPOINT_SECONDS = 30

log = logging.getLogger(__name__)


def predict_eagerly(network: Network, image: Array) -> Array:
    device = next(network.parameters()).device
    with torch.inference_mode():
        batch = torch.from_numpy(image)[None].to(device, memory_format=torch.channels_last)
        probabilities: Array = network.eval()(batch)[0].cpu().numpy()
    return probabilities


def train(
    network: Network, chips: Chips, settings: Training, checkpoint: Path
) -> list[dict[str, float]]:
    """Leave the network, on the CPU, at its best validation score, and return the curve.
    Goes on from `checkpoint` if it exists."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), settings.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, settings.learning_rate, total_steps=max(settings.steps, 20), pct_start=0.15
    )
    parts: dict[str, Any] = {"network": network, "optimiser": optimiser, "schedule": schedule}
    state: dict[str, Any] = {"step": 0, "curve": [], "losses": [], "best": None}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        for name, part in parts.items():
            part.load_state_dict(state.pop(name))
        log.info("Resuming training after step %d.", state["step"])

    saved_at = time.monotonic()
    for step in range(state["step"] + 1, settings.steps + 1):
        images, targets = map(torch.from_numpy, chips.batch(step, settings.batch_size))
        named = dict(zip(network.layers, targets.to(device)[:, :, None].unbind(1), strict=True))
        loss = network.train().loss(images.to(device, memory_format=torch.channels_last), named)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        state["step"] = step
        state["losses"].append(loss.item())

        validating = (settings.steps - step) % max(settings.steps // _VALIDATIONS, 1) == 0
        if validating:
            _validate(network, chips, state)
        if validating or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            with atomic(checkpoint) as draft:
                torch.save(state | {name: part.state_dict() for name, part in parts.items()}, draft)
            saved_at = time.monotonic()
    network.load_state_dict(state["best"])
    network.cpu().eval()
    return list(state["curve"])


def _validate(network: Network, chips: Chips, state: dict[str, Any]) -> None:
    score = dice_score(partial(predict_eagerly, network), chips.validation)
    if all(score >= point["validation_dice"] for point in state["curve"]):
        state["best"] = {name: value.clone() for name, value in network.state_dict().items()}
    loss = sum(state["losses"]) / len(state["losses"])
    state["losses"].clear()
    state["curve"].append({"step": state["step"], "loss": loss, "validation_dice": score})
    log.info("Step %d: loss %.3f, validation Dice %.3f.", state["step"], loss, score)

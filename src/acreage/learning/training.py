"""The training loop."""

import logging
import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch

from acreage.arrays import Array
from acreage.config.network import Training
from acreage.io.atomic import atomic
from acreage.learning.blocks import TARGETS
from acreage.learning.chips import Chips
from acreage.learning.weights import predict_eagerly
from acreage.networks.base import Network

_MOST_VALIDATIONS = 8
_STEPS_A_VALIDATION = 50  # at the least
_CHECKPOINT_SECONDS = 60

log = logging.getLogger(__name__)


def train(
    network: Network,
    chips: Chips,
    score: Callable[[Callable[[Array], Array]], float],
    settings: Training,
    checkpoint: Path,
) -> list[dict[str, float]]:
    """Leave the network, on the CPU, at its best `score`, and return the curve.
    Goes on from `checkpoint` if it exists."""
    steps = settings.steps
    if settings.epochs:
        pixels_a_step = settings.batch_size * settings.chip_px**2
        steps = settings.epochs * math.ceil(chips.labelled_px / pixels_a_step)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    decay = 0.05 if settings.optimiser == "adamw" else 0  # without it, AdamW is Adam
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=decay, fused=True)
    state: dict[str, Any] = {"step": 0, "curve": [], "losses": [], "best": None}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        network.load_state_dict(state.pop("network"))
        optimiser.load_state_dict(state.pop("optimiser"))
        log.info("Resuming training after step %d.", state["step"])

    saved_at = time.monotonic()
    for step in range(state["step"] + 1, steps + 1):
        torch.manual_seed(step)
        progress = (step - 0.5) / steps
        share = _one_cycle(progress) if settings.schedule == "one_cycle" else 1
        optimiser.param_groups[0]["lr"] = settings.learning_rate * share
        images, planes = map(torch.from_numpy, chips.batch(step, settings.batch_size))
        targets = dict(zip(TARGETS, planes.to(device)[:, :, None].unbind(1), strict=True))
        targets["distance"] = targets["distance"] / 100
        images = images.to(device, memory_format=torch.channels_last)
        loss = network.train().loss(images, targets, progress)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        state["step"] = step
        state["losses"].append(loss.item())

        validating = (steps - step) % max(steps // _MOST_VALIDATIONS, _STEPS_A_VALIDATION) == 0
        if validating:
            _record(network, score(partial(predict_eagerly, network)), state)
        if validating or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            parts = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            with atomic(checkpoint) as draft:
                torch.save(state | parts, draft)
            saved_at = time.monotonic()
    network.load_state_dict(state["best"])
    network.cpu().eval()
    return list(state["curve"])


def _one_cycle(progress: float) -> float:
    """Up in a line over the first twentieth, then down as a cosine."""
    return min(20 * progress, (1 + math.cos(math.pi * progress)) / 2)


def _record(network: Network, score: float, state: dict[str, Any]) -> None:
    if all(score >= point["validation_dice"] for point in state["curve"]):
        state["best"] = {name: value.clone() for name, value in network.state_dict().items()}
    loss = sum(state["losses"]) / len(state["losses"])
    state["losses"].clear()
    state["curve"].append({"step": state["step"], "loss": loss, "validation_dice": score})
    log.info("Step %d: loss %.3f, validation Dice %.3f.", state["step"], loss, score)

"""A trained network as files: weights, ONNX, and 8-bit integers where those do as well."""

import logging
import warnings
from pathlib import Path
from typing import Literal

import nncf
import openvino
import torch
from safetensors.torch import save_file

from acreage.learning.card import INT8, ONNX, WEIGHTS
from acreage.learning.chips import Chips, dice_score
from acreage.learning.engine import Engine
from acreage.networks.base import Network

_ALLOWED_LOSS = 0.005
_CALIBRATION_CHIPS = 64


def export(
    network: Network, chips: Chips, folder: Path
) -> tuple[Literal["float32", "int8"], dict[str, float]]:
    """The precision to predict in, and each precision's validation score."""
    folder.mkdir()
    save_file(
        {n: value.contiguous() for n, value in network.state_dict().items()}, folder / WEIGHTS
    )
    calibration = chips.batch(0, _CALIBRATION_CHIPS).image[:, None]
    sides = {2: "height", 3: "width"}
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        # The tracing exporter takes a second, where the default one takes ten and more packages.
        torch.onnx.export(
            network.eval(),
            (torch.from_numpy(calibration[0]),),
            folder / ONNX,
            input_names=["image"],
            output_names=["probabilities"],
            dynamic_axes={"image": sides, "probabilities": sides},
            dynamo=False,
        )
    nncf.set_log_level(logging.ERROR)
    quantised = nncf.quantize(
        openvino.Core().read_model(folder / ONNX),
        nncf.Dataset(calibration),
        subset_size=_CALIBRATION_CHIPS,
    )
    openvino.save_model(quantised, folder / INT8, compress_to_fp16=False)
    scores = {
        precision: dice_score(Engine(folder / file), chips.validation)
        for precision, file in (("float32", ONNX), ("int8", INT8))
    }
    return "int8" if scores["int8"] >= scores["float32"] - _ALLOWED_LOSS else "float32", scores

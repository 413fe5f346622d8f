"""Running an exported network on the CPU."""

from pathlib import Path
from typing import Any, Self

import openvino

from acreage.arrays import Array
from acreage.compute import threads
from acreage.errors import reading
from acreage.learning.card import INT8, ONNX, ModelCard


class Engine:
    """Maps [channel, row, column] to probabilities, [layer, row, column]."""

    def __init__(self, file: Path) -> None:
        self._core = openvino.Core()
        with reading(file, "Copy the model's whole folder.", RuntimeError):
            self._model = self._core.read_model(file)
        self._requests: dict[tuple[int, ...], Any] = {}

    @classmethod
    def of(cls, model: Path) -> Self:
        return cls(model / (INT8 if ModelCard.of(model).precision == "int8" else ONNX))

    def __call__(self, image: Array) -> Array:
        if image.shape not in self._requests:
            self._model.reshape([1, *image.shape])
            options = {
                "INFERENCE_NUM_THREADS": threads(),
                # Some processors would default to bfloat16, which no validation has checked.
                "INFERENCE_PRECISION_HINT": "f32",
                # Pinned, jobs that run side by side would all take the first cores.
                "ENABLE_CPU_PINNING": False,
            }
            compiled = self._core.compile_model(self._model, "CPU", options)
            self._requests[image.shape] = compiled.create_infer_request()
        probabilities: Array = self._requests[image.shape].infer(image[None], share_inputs=True)[0][
            0
        ]
        return probabilities

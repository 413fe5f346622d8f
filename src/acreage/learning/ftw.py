"""A Fields of the World checkpoint as one of our model folders."""

import pickle
from pathlib import Path
from typing import Any

import segmentation_models_pytorch as smp
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acreage.errors import InputError, reading
from acreage.learning.card import CARD, ONNX, ModelCard, Scaling
from acreage.learning.export import to_onnx
from acreage.learning.ftw_registry import FTW_PIXEL_SIZE_M

_BANDS = ["B04", "B03", "B02", "B08"]
_FULL_SCALE = 0.3  # its inputs are digital numbers over 3000
_DECODERS = {"unet": (256, 128, 64, 32, 16), "unet_r": (16, 32, 64, 128, 256)}
_REMEDY = "Give a three-class U-Net checkpoint of Fields of the World."


class _Inert:
    """Stands in for whatever class or function a checkpoint names, so that none of it runs."""

    def __init__(self, *_: object) -> None: ...

    def __setstate__(self, _: object) -> None: ...


class _Enlarged(nn.Module):
    def __init__(self, body: nn.Module, factor: int) -> None:
        super().__init__()
        self.body, self.factor = body, factor

    def forward(self, images: Tensor) -> Tensor:
        # Corner to corner, as ftw-tools enlarges.
        large = F.interpolate(images, None, self.factor, "bilinear", align_corners=True)
        return F.avg_pool2d(self.body(large), self.factor)


def import_checkpoint(
    checkpoint: Path, enlargement: int, licence: str | None, folder: Path
) -> None:
    with reading(
        checkpoint, _REMEDY, pickle.UnpicklingError, RuntimeError, ValueError, KeyError, TypeError
    ):
        contents = _load(checkpoint)
        settings = contents["hyper_parameters"]
        kind, channels, classes = (settings[key] for key in ("model", "in_channels", "num_classes"))
        if kind not in _DECODERS or classes != 3 or channels not in (4, 8):
            found = f"is a {kind} with {channels} channels and {classes} classes"
            raise InputError(checkpoint, found, _REMEDY)
        body = smp.Unet(
            settings["backbone"],
            encoder_weights=None,
            decoder_channels=_DECODERS[kind],
            in_channels=channels,
            classes=classes,
        )
        weights = contents["state_dict"].items()
        # Lightning stores the loss's class weights beside the network's.
        losses = ("criterion.", "ce_loss.")
        body.load_state_dict(
            {k.removeprefix("model."): v for k, v in weights if not k.startswith(losses)}
        )
    folder.mkdir()
    to_onnx(_Enlarged(body, enlargement), torch.zeros(1, channels, 64, 64), folder / ONNX)
    ModelCard(
        bands=_BANDS,
        periods=channels // len(_BANDS),
        units="reflectance",
        pixel_size_m=FTW_PIXEL_SIZE_M,
        scaling=Scaling(mean=[0], deviation=[_FULL_SCALE]),
        layers=["background", "field", "boundary"],
        activation="softmax",
        licence=licence,
        training_data={"checkpoint": checkpoint.name},
    ).save(folder / CARD)


def _load(checkpoint: Path) -> Any:
    named = torch.serialization.get_unsafe_globals_in_checkpoint(checkpoint)
    with torch.serialization.safe_globals([(_Inert, name) for name in named]):
        return torch.load(checkpoint, map_location="cpu", weights_only=True)

"""Encoders from timm, with ImageNet weights if asked for."""

from typing import Any

from acreage.errors import InputError


def timm_encoder(name: str, channels: int, pretrained: bool) -> Any:
    """It gives features at strides 2, 4, 8, 16 and 32."""
    import timm

    remedy = "Name one that timm has, such as resnet18. Offline, set network.pretrained to false."
    try:
        encoder: Any = timm.create_model(name, pretrained, features_only=True, in_chans=channels)
    except Exception as error:  # the hub's client raises errors of many libraries
        raise InputError(
            "fields.network.encoder", f"{name} cannot be loaded ({error})", remedy
        ) from error
    if encoder.feature_info.reduction() != [2, 4, 8, 16, 32]:
        raise InputError("fields.network.encoder", f"{name} lacks a stride from 2 to 32", remedy)
    return encoder

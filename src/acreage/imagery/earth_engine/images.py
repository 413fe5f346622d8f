"""A period's composite, as an expression for the server. Masked pixels become 0."""

from typing import Any

from acreage.imagery.bands import CLEAR, SCL, SEEN
from acreage.imagery.earth_engine.session import COLLECTIONS
from acreage.imagery.radar import BORDER_NOISE_VV
from acreage.imagery.remote import RemoteScene

_CLOUD_SCORE = "GOOGLE/CLOUD_SCORE_PLUS/V1/S2_HARMONIZED"
_SCORE, _CLEAR_FROM = "cs_cdf", 0.6
_JUDGED_BY_SCORE = (3, 8, 9, 10)  # shadow, cloud and cirrus


def optical_composite(
    ee: Any,
    passes: list[list[RemoteScene]],
    bands: list[str],
    statistic: str,
    masked_classes: list[int],
) -> Any:
    scores, theirs = ee.ImageCollection(_CLOUD_SCORE), [band.replace("B0", "B") for band in bands]
    seen, clear = [], []
    for copies in passes:
        images = [
            image.select([*theirs, SCL]).linkCollection(scores, [_SCORE])
            for image in _images(ee, "optical", copies)
        ]
        mosaic = ee.ImageCollection(images).mosaic()
        usable = mosaic.select(_SCORE).gte(_CLEAR_FROM)
        for masked in sorted({*masked_classes} - {*_JUDGED_BY_SCORE}):
            usable = usable.And(mosaic.select(SCL).neq(masked))
        seen.append(mosaic.select(theirs))
        clear.append(seen[-1].updateMask(usable))
    views = ee.ImageCollection(clear)
    values = (views.median() if statistic == "median" else views.mean()).max(1).round()
    image = ee.Image.cat([values, _count(ee, clear), _count(ee, seen)])
    return image.rename([*bands, CLEAR, SEEN]).toUint16().unmask(0, False)


def radar_composite(ee: Any, passes: list[list[RemoteScene]], bands: list[str]) -> Any:
    """Of one orbit. Orbits are levelled and speckle is filtered here, as for any other source."""
    views = []
    for copies in passes:
        images = [
            image.select(bands).updateMask(image.select("VV").gte(BORDER_NOISE_VV))
            for image in _images(ee, "radar", copies)
        ]
        views.append(ee.ImageCollection(images).mosaic())
    image = ee.Image.cat([ee.ImageCollection(views).mean(), _count(ee, views)])
    return image.rename([*bands, CLEAR]).toFloat().unmask(0, False)


def _images(ee: Any, sensor: str, copies: list[RemoteScene]) -> list[Any]:
    """The preferred copy last, which a mosaic puts on top."""
    return [ee.Image(f"{COLLECTIONS[sensor]}/{scene.name}") for scene in reversed(copies)]


def _count(ee: Any, images: list[Any]) -> Any:
    return ee.ImageCollection(images).count().select(0)

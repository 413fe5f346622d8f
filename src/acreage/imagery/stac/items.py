"""A STAC item as a scene. Each provider names the same facts differently."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

import shapely
from affine import Affine
from pystac.utils import make_absolute_href, str_to_datetime

from acreage.config.catalogues import USABLE_OPTICAL, USABLE_RADAR
from acreage.errors import InputError
from acreage.imagery.bands import CIRRUS, OPTICAL, RADAR, SCL, band_in
from acreage.imagery.names import baseline_in
from acreage.imagery.remote import Asset, RemoteScene


class Item(NamedTuple):
    json: dict[str, Any]
    own: str | None  # where it can be read again
    base: str  # where its relative links start

    @classmethod
    def listed(cls, json: dict[str, Any], found_at: str) -> Self:
        links = {link["rel"]: link["href"] for link in json.get("links", [])}
        own = make_absolute_href(links["self"], found_at) if "self" in links else None
        return cls(json, own, own or found_at)

    def says(self, *keys: str) -> Any:
        values = map(self.json["properties"].get, keys)
        return next((value for value in values if value is not None), None)

    @property
    def time(self) -> datetime:
        time = str_to_datetime(self.says("datetime", "start_datetime"))
        return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time

    @property
    def footprint(self) -> shapely.Geometry | None:
        geometry = self.json.get("geometry")
        return geometry and shapely.make_valid(shapely.geometry.shape(geometry))

    def href(self, key: str) -> str:
        href: str = self.json["assets"][key]["href"]
        return href if is_address(href) else make_absolute_href(href, self.base)


def is_address(href: str) -> bool:
    return bool(urlsplit(href).netloc)


def read_item(item: Item, sensor: str, source: int) -> RemoteScene:
    """It has no assets if it holds nothing of this sensor."""
    name, assets = item.json["id"], item.json["assets"]
    keys: dict[str | None, str] = {}
    # The finest of each band comes last, and a GeoTIFF after its JPEG 2000 twin.
    for key in sorted(assets, key=lambda key: _coarseness(key, assets[key]), reverse=True):
        keys[_band(key, assets[key])] = key
    if sensor == "optical" and (CIRRUS in keys or "MSIL1C" in name):
        raise InputError(name, "is Sentinel-2 L1C, not surface reflectance", USABLE_OPTICAL)
    if sensor == "radar" and any(key.startswith("schema-calibration") for key in assets):
        raise InputError(name, "is raw Sentinel-1 GRD", USABLE_RADAR)
    bands = [band for band in (OPTICAL if sensor == "optical" else RADAR) if band in keys]
    bands += [SCL] * bool(bands and SCL in keys)
    product = Path(item.says("s2:product_uri", "sentinel:product_id") or name)
    baseline = baseline_in(product) or item.says("s2:processing_baseline") or 0
    return RemoteScene(
        name=name,
        time=item.time,
        baseline=float(baseline) if sensor == "optical" else 0,
        generated=(item.says("s2:generation_time", "processing:datetime") or "")[:19],
        source=source,
        item=item.own and _without_secrets(item.own),
        footprint_wkt=item.footprint and shapely.to_wkt(item.footprint, 5),
        assets={band: _asset(item, keys[band]) for band in bands},
        offset_applied=item.says("earthsearch:boa_offset_applied"),
    )


def _band(key: str, asset: dict[str, Any]) -> str | None:
    media = asset.get("type") or "image/tiff"
    if not media.startswith(("image/tiff", "image/jp2", "image/vnd.stac.geotiff")):
        return None
    described = asset.get("eo:bands") or asset.get("bands") or []
    return band_in(key) or (band_in(described[0].get("name", "")) if len(described) == 1 else None)


def _coarseness(key: str, asset: dict[str, Any]) -> tuple[float, bool, str]:
    return asset.get("gsd") or 0, "jp2" in asset.get("type", ""), key


def _asset(item: Item, key: str) -> Asset:
    asset, href = item.json["assets"][key], item.href(key)
    if is_address(item.base) and not is_address(href):
        raise InputError(item.json["id"], f"links to the local file {href}", "Tell its provider.")
    described = asset | (asset.get("raster:bands") or asset.get("bands") or [{}])[0]
    proj = item.json["properties"] | asset
    height, width = proj.get("proj:shape") or (0, 0)
    pixels = Affine(*proj["proj:transform"][:6]) if width and proj.get("proj:transform") else None
    return Asset(
        crs=proj.get("proj:code") or (f"EPSG:{code}" if (code := proj.get("proj:epsg")) else None),
        placement=tuple(pixels @ Affine.scale(width, height))[:6] if pixels else None,
        key=key,
        href=_without_secrets(href),
        signed=_without_secrets(href) != href,
        scale=described.get("raster:scale", described.get("scale")),
        offset=described.get("raster:offset", described.get("offset")),
    )


def _without_secrets(href: str) -> str:
    parts = urlsplit(href)
    if not parts.netloc:
        return href
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()

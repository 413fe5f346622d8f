"""A catalogue's raster, opened with a fresh link, and again after each fault."""

import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any
from urllib.parse import urlsplit

import planetary_computer.sas
import rasterio
from affine import Affine
from rasterio.errors import RasterioError

from acreage.config.catalogues import CDSE, PLANETARY_COMPUTER, USABLE_RADAR
from acreage.errors import InputError
from acreage.imagery.remote import RESUME, Asset, RemoteScene, Result, with_retries, without_tokens
from acreage.imagery.stac.client import PatientIO, asking
from acreage.imagery.stac.items import Item, is_address

# Other formats, such as VRT, can name further files.
_DRIVERS = ["GTiff", "JP2OpenJPEG"]
_GDAL: dict[str, object] = {
    "CPL_VSIL_CURL_NON_CACHED": "/vsicurl/:/vsis3/",  # or a file that failed once stays failed
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",  # each sidecar looked for is a request
    "GDAL_NUM_THREADS": 1,
    "GDAL_HTTP_CONNECTTIMEOUT": 30,
    "GDAL_HTTP_LOW_SPEED_TIME": 60,
    "GDAL_HTTP_LOW_SPEED_LIMIT": 1000,
    "GDAL_HTTP_MULTIRANGE": "SERIAL",  # or one read would open many connections
    "GDAL_INGESTED_BYTES_AT_OPEN": 32768,
}
_FAULTS = (RasterioError, OSError)


class RemoteRaster(ExitStack):
    def __init__(self, scene: RemoteScene, asset: Asset, preset: str | None) -> None:
        super().__init__()
        self._scene, self._asset, self._preset = scene, asset, preset
        self._raster: Any = None

    def use(self, read: Callable[[Any], Result]) -> Result:
        """What `read` gets from the open dataset."""

        def attempt() -> Result:
            try:
                return read(self._raster or self._open())
            except _FAULTS:
                self._forget()
                raise

        try:
            return with_retries(attempt, self._may_pass)
        except _FAULTS as error:
            found = f"cannot be fetched ({without_tokens(error.__cause__ or error)})"
            raise InputError(self._asset.href, found, RESUME) from None

    def _may_pass(self, error: BaseException) -> bool:
        # A refusal may be an expired token.
        missing = "response code: 404" in str(error)
        return isinstance(error, _FAULTS) and is_address(self._asset.href) and not missing

    def _open(self) -> Any:
        href = self._link()
        parts, options = urlsplit(href), dict(_GDAL)
        path = f"/vsicurl/{href}" if parts.netloc else href
        if parts.scheme == "s3":
            path = f"/vsis3/{parts.netloc}{parts.path}"
            options |= _copernicus() if self._preset == CDSE else {"AWS_NO_SIGN_REQUEST": "YES"}
        self.enter_context(rasterio.Env(**options))
        self._raster = self.enter_context(closing(rasterio.DatasetReader(path, driver=_DRIVERS)))
        return self._raster

    def profile(self) -> dict[str, Any]:
        """Placed by the file, or else by its item."""
        profile, gcps = self.use(lambda raster: (dict(raster.profile), raster.gcps[0]))
        asset = self._asset
        if profile["crs"] and not profile["transform"].is_identity:
            return dict(profile)
        if gcps or not (asset.crs and asset.placement):
            raise InputError(
                asset.href, "is not on a map grid", f"If it is raw GRD: {USABLE_RADAR}"
            )
        pixels = Affine(*asset.placement) @ ~Affine.scale(profile["width"], profile["height"])
        return {**profile, "crs": asset.crs, "transform": pixels}

    def _link(self) -> str:
        asset, item = self._asset, self._scene.item
        if self._preset == PLANETARY_COMPUTER:
            return str(planetary_computer.sas.sign_url(asset.href))
        if not (asset.signed and item):
            return asset.href
        with asking(item):
            return Item(PatientIO().read_json(item), item, item).href(asset.key)

    def _forget(self) -> None:
        self.close()
        self._raster = None
        if self._preset == PLANETARY_COMPUTER:
            planetary_computer.sas.TOKEN_CACHE.clear()  # it may hold one that has been revoked


def _copernicus() -> dict[str, str]:
    if not (os.environ.get("AWS_ACCESS_KEY_ID") and os.environ.get("AWS_SECRET_ACCESS_KEY")):
        remedy = (
            "Make S3 keys at https://eodata-s3keysmanager.dataspace.copernicus.eu, and export "
            "them as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
        raise InputError("The Copernicus Data Space", "needs keys to download", remedy)
    endpoint = os.environ.get("AWS_S3_ENDPOINT", "eodata.dataspace.copernicus.eu")
    return {"AWS_S3_ENDPOINT": endpoint, "AWS_VIRTUAL_HOSTING": "FALSE"}

"""Logging in to Earth Engine, and its errors as ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from acreage.errors import InputError
from acreage.imagery.remote import ATTEMPTS, RESUME, without_tokens

# S1_GRD_FLOAT is S1_GRD as power.
COLLECTIONS = {"optical": "COPERNICUS/S2_SR_HARMONIZED", "radar": "COPERNICUS/S1_GRD_FLOAT"}
_NAME = "Earth Engine"
_LOG_IN = "Run `earthengine authenticate`."
_CHOOSE_PROJECT = (
    "Run `earthengine set_project PROJECT` with a Cloud project that is registered for Earth "
    "Engine, or give its id as `earth_engine` in the config."
)


@contextmanager
def earth_engine(project: bool | str) -> Iterator[Any]:
    """The `ee` module, ready for requests."""
    try:
        import ee
        from google.auth.exceptions import GoogleAuthError, RefreshError
    except ImportError:
        remedy = "Run `pip install 'acreage[earth-engine]'`."
        raise InputError(_NAME, "needs its client, which is not installed", remedy) from None
    try:
        ee.Initialize(project=project if isinstance(project, str) else None)
        ee.data.setMaxRetries(
            ATTEMPTS - 1
        )  # of throttling, server errors and lost replies, with back-off
        yield ee
    except (ee.EEException, GoogleAuthError, ConnectionError, TimeoutError) as error:
        reason = without_tokens(error)
        if isinstance(error, RefreshError) or "earthengine authenticate" in reason:
            raise InputError(_NAME, "has no valid login", _LOG_IN) from None
        remedy = _CHOOSE_PROJECT if "project" in reason.lower() else RESUME
        raise InputError(_NAME, f"failed ({reason})", remedy) from None

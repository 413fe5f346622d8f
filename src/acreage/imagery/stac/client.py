"""Reading a catalogue's JSON, through throttling and faults."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from pystac import STACError
from pystac_client.exceptions import APIError
from pystac_client.stac_api_io import StacApiIO

from acreage.errors import InputError
from acreage.imagery.remote import with_retries, without_tokens


class PatientIO(StacApiIO):
    """The client's own retries cover neither a status nor a reply that breaks off."""

    def __init__(self) -> None:
        super().__init__(timeout=120, max_retries=None)

    def request(self, *args: Any, **kwargs: Any) -> str:
        return with_retries(partial(super().request, *args, **kwargs), _may_pass)


def _may_pass(error: BaseException) -> bool:
    status = getattr(error, "status_code", None)
    return isinstance(error, APIError) and (status in (None, 408, 429) or status >= 500)


@contextmanager
def asking(address: str) -> Iterator[None]:
    try:
        yield
    except (APIError, OSError, ValueError, KeyError, STACError) as error:
        status = getattr(error, "status_code", None)
        reason = f"HTTP {status}: " * bool(status) + without_tokens(error)
        remedy = "Check the address and the connection, and try again. A login goes in ~/.netrc."
        raise InputError(address, f"cannot be read as STAC ({reason})", remedy) from None

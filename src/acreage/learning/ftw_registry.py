"""The released Fields of the World checkpoints, as ftw-tools 2.0.0b5 lists them."""

import csv
import shutil
import urllib.request
from pathlib import Path
from typing import NamedTuple

import platformdirs

from acreage import PROJECT
from acreage.errors import InputError, reading, some
from acreage.io.atomic import atomic

FTW_PIXEL_SIZE_M = 10
RELEASES = "https://github.com/fieldsoftheworld/ftw-baselines/releases/download"
_MIXED = "a mix of open licences, some of them non-commercial (CC-BY-NC-SA)"


class Release(NamedTuple):
    name: str
    licence: str
    file: str

    @property
    def terms(self) -> str:
        licence = _MIXED if self.licence == "mixed" else self.licence
        return f"{self.name} is by Fields of the World, under {licence}."

    def fetch(self) -> Path:
        """Downloaded once, into the user's cache."""
        cached = platformdirs.user_cache_path("acreage") / f"{self.name}.ckpt"
        if not cached.exists():
            url = f"{RELEASES}/{self.file}"
            with (
                reading(url, f"Download it elsewhere, and save it as {cached}."),
                urllib.request.urlopen(url, timeout=60) as response,
                atomic(cached) as draft,
                draft.open("wb") as file,
            ):
                shutil.copyfileobj(response, file)
                if response.length:  # what the server promised and did not send
                    raise OSError("the download broke off")
        return cached


def released(name: str) -> Release:
    rows = csv.DictReader((PROJECT / "resources/ftw_models.csv").read_text().splitlines())
    releases = {row["name"]: Release(**row) for row in rows}
    if name not in releases:
        raise InputError("fields.ftw_model", f"{name!r} is not known", f"Use {some(releases, 20)}.")
    return releases[name]

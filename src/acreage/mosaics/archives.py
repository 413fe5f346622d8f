"""Unpacking a delivery."""

import shutil
import tarfile
import zlib
from pathlib import Path

from acreage.errors import InputError, reading
from acreage.mosaics.deliveries import MEMBER

_MOST_BYTES = 20 * 2**30  # a whole GF-6 product has 6


def unpack(archive: Path, folder: Path) -> list[Path]:
    """Only the product's own plain files, by their bare names, so nothing lands elsewhere."""
    files, total = set(), 0
    with (
        reading(archive, "Download it again.", tarfile.TarError, EOFError, zlib.error),
        tarfile.open(archive) as packed,
    ):
        for member in packed:
            name = member.name.replace("\\", "/").rpartition("/")[2]
            if (total := total + member.size) > _MOST_BYTES:
                raise InputError(archive, "unpacks to over 20 GB", "Give one product an archive.")
            if (
                member.isfile()
                and MEMBER.fullmatch(name)
                and (source := packed.extractfile(member))
            ):
                with (folder / name).open("wb") as copy:
                    shutil.copyfileobj(source, copy, 2**20)
                files.add(folder / name)
    return sorted(files)

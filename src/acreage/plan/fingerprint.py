"""A key that changes whenever a step's result could: its settings, its code or its inputs.

Snakemake alone misses a change inside a folder or in a Shapefile's .dbf, a file replaced by an
older one, and any change to imported code.
"""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import acreage
from acreage.io.folders import files_under
from acreage.io.rasters import open_raster

_PACKAGE = Path(acreage.__file__).parent
# What these decide reaches a step as its settings, which are in the key already.
_SETTINGS_CODE = ("acreage.config", "acreage.plan")
# Viewers write these beside a file that they only read.
_NO_CONTENT = (
    ".qix",
    ".sbn",
    ".sbx",
    ".qml",
    ".qmd",
    ".ovr",
    ".lock",
    "-shm",
    ".ds_store",
    "thumbs.db",
)
_SIDECARS = (".dbf", ".shx", ".prj", ".cpg", ".tfw", ".hdr", ".dat", ".map", ".mid", ".json")


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:16]


def listing(path: Path) -> Iterator[tuple[str, int, int]]:
    """Name, size and time of a file and its sidecars, or of everything in a folder."""
    files = files_under(path)
    if not path.is_dir():
        files += [Path(f"{path}-wal"), Path(f"{path}.hdr")]
        files += map(path.with_suffix, [*_SIDECARS, *map(str.upper, _SIDECARS)])
    if path.suffix.lower() == ".vrt":
        with open_raster(path) as raster:
            files += map(Path, raster.files)
    for file in sorted({*files}):
        name = file.name.lower()
        if (
            file.is_file()
            and not name.endswith((*_NO_CONTENT, ".aux.xml"))
            and (stat := file.stat()).st_size
        ):
            yield str(file), stat.st_size, stat.st_mtime_ns


def code_version(module: str) -> str:
    """Of a module and all of ours that it imports. Comments and layout do not count."""
    reached, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in reached and not name.startswith(_SETTINGS_CODE):
            reached.add(name)
            waiting += _parse(name)[1]
    return digest(filter(None, (_parse(name)[0] for name in sorted(reached))))


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    base = _PACKAGE.joinpath(*module.split(".")[1:])
    file = base / "__init__.py" if base.is_dir() else base.with_suffix(".py")
    if not file.exists():  # an imported name that is no module
        return "", []
    tree = ast.parse(file.read_bytes())
    imported = [
        name
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("acreage.")
        for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
    ]
    return digest([ast.dump(tree)]), imported

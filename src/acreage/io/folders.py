"""The files of a user's folder."""

import os
from pathlib import Path


def files_under(path: Path) -> list[Path]:
    """At any depth, through links to other folders; or the file itself."""
    if not path.is_dir():
        return [path]
    walk = os.walk(path, followlinks=True)
    return sorted(Path(folder, name) for folder, _, names in walk for name in names)

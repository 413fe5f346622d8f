"""Arguments that several steps take."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Settings = Annotated[Path, Argument(help="The step's file in work/settings.")]
Out = Annotated[Path, Option(help="What to write.")]
Tile = Annotated[str, Option(help="A tile, as r0c0.")]
Chain = Annotated[str, Option(help="`final`, or a fold, as fold0.")]
In = Annotated[Path, Option(exists=True)]
OptionalIn = Annotated[Path | None, Option(exists=True)]
Many = Annotated[list[Path], Option(exists=True, default_factory=list, help="May be repeated.")]


def report(notes: Iterable[str]) -> None:
    for note in notes:
        logging.getLogger("acreage").warning("Note: %s", note)

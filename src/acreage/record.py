"""The base of everything that is stored as JSON."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from acreage.io.atomic import atomic


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    def save(self, path: Path) -> None:
        with atomic(path) as draft:
            draft.write_text(self.model_dump_json(indent=1), encoding="utf-8")

"""How the test part is set aside."""

from typing import Literal

from pydantic import Field, PositiveFloat

from acreage.config.base import Section


class Split(Section):
    by: Literal["parcel", "block"] | None = None
    block_size_m: PositiveFloat | None = None
    test_share: float = Field(0.3, gt=0, lt=1)
    folds: int | None = Field(None, ge=2, le=20)
    column: str | None = None

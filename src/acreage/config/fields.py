"""Where fields come from: the user's parcels, or a network."""

from typing import Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from acreage.config.base import Section, Share, UserPath, VectorFile
from acreage.config.season import Period


class Parcels(VectorFile):
    id_column: str | None = None


class Mask(VectorFile):
    values: list[int] | None = None


class FieldLabels(Section):
    parcels: VectorFile
    # True: every field of the region is drawn. A file: every field inside its polygons is.
    complete: bool | VectorFile = False
    non_fields: VectorFile | None = None


class NetworkInput(Section):
    bands: list[str] = Field(["B02", "B03", "B04", "B08"], min_length=1)
    dates: Period | None = None
    max_periods: PositiveInt = 6


class Training(Section):
    width: int = Field(32, ge=2, le=128)
    steps: PositiveInt = 2000
    batch_size: int = Field(8, ge=2)
    chip_px: int = Field(64, ge=32, le=512, multiple_of=16)
    learning_rate: PositiveFloat = 0.003


class Prediction(Section):
    window_px: int = Field(512, ge=64, le=4096, multiple_of=32)
    overlap_px: int = Field(64, ge=0)

    @model_validator(mode="after")
    def _advances(self) -> Self:
        if 2 * self.overlap_px > self.window_px:
            raise ValueError("overlap_px may be at most half of window_px")
        return self


class Delineation(Section):
    extent_threshold: Share = 0.5
    boundary_threshold: Share = 0.5
    min_area_px: PositiveInt = 4
    max_boundary_px: int = Field(4, ge=0, le=64)
    simplify_px: float = Field(1.2, ge=0)


class Fields(Section):
    parcels: Parcels | None = None
    labels: FieldLabels | None = None
    model: UserPath | None = None
    cropland_mask: Mask | None = None
    input: NetworkInput = NetworkInput()
    training: Training = Training()
    prediction: Prediction = Prediction()
    delineation: Delineation = Delineation()

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if bool(self.parcels) == bool(self.labels or self.model):
            raise ValueError(
                "give one of `parcels` (fields you have), `labels` (parcels to train a network "
                "on) and `model` (a trained network)"
            )
        labels = self.labels
        if labels and not (
            self.model or labels.complete or labels.non_fields or self.cropland_mask
        ):
            raise ValueError(
                "the labels show no land that is not a field, so villages and ponds would become "
                "fields; add labels.non_fields, labels.complete or cropland_mask"
            )
        return self

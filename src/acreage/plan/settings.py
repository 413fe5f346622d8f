"""What each step is told. A step sees its own settings and never the config."""

from pathlib import Path

from acreage.config import Simulation
from acreage.config.base import VectorFile
from acreage.config.crops import Features, ForestGrid, Samples, Selection, Vote
from acreage.config.fields import (
    FieldLabels,
    Mask,
    NetworkInput,
    Parcels,
    Prediction,
    Training,
)
from acreage.config.imagery import OpticalSource, RadarSource
from acreage.config.season import Period
from acreage.config.split import Split
from acreage.grid import Region, Tiling
from acreage.record import Record

FINAL = "final"  # the chain of models that makes the map


class Simulate(Record):
    region: Region
    season: Period
    simulation: Simulation


class ListScenes(Record):
    region: Region
    periods: list[Period]
    optical: list[OpticalSource]
    radar: list[RadarSource]


class LevelRadar(Record):
    region: Region
    periods: list[Period]


class Tiled(Record):
    tiling: Tiling


class Composite(Tiled):
    periods: list[Period]
    max_gap_days: int


class CompositeOptical(Composite):
    statistic: str
    masked_classes: list[int]


class CompositeRadar(Composite):
    speckle_window_px: int


class SplitLabels(Record):
    region: Region | None
    periods: list[Period]
    samples: Samples | None
    legend: dict[str, list[str]]
    max_gap_days: int
    parcels: VectorFile | None
    split: Split
    seed: int


class SampleFeatures(Tiled):
    sensors: list[bool]  # so that dropping one counts as a change
    features: Features


class TrainForest(Record):
    features: Features
    selection: Selection
    forest: ForestGrid
    seed: int


class TrainFields(Record):
    periods: list[Period]
    labels: FieldLabels
    cropland_mask: Mask | None
    input: NetworkInput
    training: Training
    seed: int
    simulated: bool


class PredictFields(Tiled):
    periods: list[Period]
    dates: Period | None
    model: Path | None
    prediction: Prediction


class FindPieces(Tiled):
    extent_threshold: float
    boundary_threshold: float
    cropland_mask: Mask | None


class StitchFields(Record):
    min_area_px: int


class OutlineFields(Tiled):
    extent_threshold: float
    max_boundary_px: int
    simplify_px: float


class PartitionParcels(Tiled):
    parcels: Parcels


class VoteFields(Record):
    vote: Vote


class Assess(Record):
    sections: list[bool]  # so that dropping one counts as a change
    periods: list[Period]
    chains: list[str]
    field_labels: FieldLabels | None
    region: Region | None
    simulated: bool


class WriteRasters(Record):
    colours: dict[str, str]
    simulated: bool


class WriteMap(Record):
    region: Region

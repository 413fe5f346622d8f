"""Everything that the rules need to know of a run."""

from pathlib import Path
from typing import Self

from acreage.config import Config
from acreage.config.base import named_paths
from acreage.errors import InputError, Problems
from acreage.grid import Tiling
from acreage.plan.belt_steps import comparison_steps
from acreage.plan.fingerprint import code_version, digest, listing
from acreage.plan.grids import image_file
from acreage.plan.settings import FINAL, LayOutMosaic, Predict, SearchScenes, Tiled
from acreage.plan.steps import resolve, scored_chains
from acreage.record import Record


class Plan(Record):
    results: Path
    tiles_by_grid: dict[str, list[str]]
    mosaics: dict[str, list[str]]  # the scenes of each
    images: dict[str, str]  # of fields and of belts, in the work folder
    excludes_towns: bool
    compared: str | None  # whose labels a comparison takes
    trials: list[str]
    scored_chains: list[str]
    keys: dict[str, str]  # by step
    connections: int
    models: dict[str, Path]  # the user's own
    simulation: Path | None

    @classmethod
    def of(cls, config: Config, steps: dict[str, Record]) -> Self:
        comparison, belts = config.comparison, config.shelterbelts
        folds = [f"fold{number}" for number in range(comparison.folds if comparison else 0)]
        return cls(
            results=config.results,
            tiles_by_grid={
                step.partition(".")[2]: job.tiling.tiles
                for step, job in steps.items()
                if step.startswith("index_tiles.") and isinstance(job, Tiled)
            },
            mosaics={
                job.name: job.scenes for job in steps.values() if isinstance(job, LayOutMosaic)
            },
            images={
                "fields": image_file("fields", config.field_images),
                "belts": image_file("belts", config.belt_images),
            },
            excludes_towns=bool(belts and belts.town_classes),
            compared=None
            if not comparison or comparison.chips
            else comparison.of.removeprefix("shelter"),
            trials=[
                f"{m}/{chain}"
                for m in (comparison.models if comparison else [])
                for chain in (*folds, FINAL)
            ],
            scored_chains=scored_chains(config) if "split_labels" in steps else [],
            keys={step: _key(config, step, settings) for step, settings in steps.items()},
            connections=config.fetch.connections,
            models={
                step.partition(".")[2]: job.model
                for step, job in steps.items()
                if isinstance(job, Predict) and job.model
            },
            simulation=config.simulation.folder if config.simulation else None,
        )

    @property
    def work(self) -> Path:
        return self.results / "work"

    def has(self, step: str) -> bool:
        return step in self.keys

    def settings(self, step: str) -> Path:
        """A rule's first input. A new key is a new file, which is newer than the rule's outputs."""
        return self.work / "settings" / f"{step}-{self.keys.get(step, 'unused')}.json"

    def variants(self, step: str) -> list[str]:
        """The suffixes with which the run has a step."""
        return [name.partition(".")[2] for name in self.keys if name.startswith(f"{step}.")]

    def saved_search(self, sensor: str) -> Path:
        """Each search has its own file, so none is ever overwritten."""
        return self.results / "scenes" / f"{sensor}-{self.keys[f'search_scenes.{sensor}']}.json"

    def when(self, step: str, files: object) -> object:
        """`files` if the run has this step, else none."""
        return files if self.has(step) else []

    def tiles_of(self, layer: str) -> list[str]:
        return self.tiles_by_grid.get(_grid_of(layer), [])

    def index_settings(self, layer: str) -> Path:
        return self.settings(f"index_tiles.{_grid_of(layer)}")

    @property
    def has_fields(self) -> bool:
        return self.has("partition_parcels") or self.has("outline_fields")

    @property
    def sensors(self) -> list[str]:
        return [sensor for sensor in ("optical", "radar") if self.has(f"composite_{sensor}")]

    @property
    def chains(self) -> list[str]:
        """Those that are scored, then the one that makes the map."""
        return list(dict.fromkeys([*self.scored_chains, FINAL]))


def _key(config: Config, step: str, settings: Record) -> str:
    if isinstance(settings, SearchScenes):  # its result outlives any version of the code
        return digest([settings.model_dump_json(exclude_defaults=True)])
    code = code_version(f"acreage.cli.{step.partition('.')[0]}")
    files = [file for path in user_files(config, settings) for file in listing(path)]
    return digest([settings.model_dump_json(), code, *files])


def _grid_of(layer: str) -> str:
    if layer.startswith(("mosaics/", "belts/")):
        return layer.partition("/")[0]
    of_fields = Path(layer).name in ("parcels", "probabilities", "pieces", "outlines", "votes")
    return "fields" if of_fields else "crops"


def user_files(config: Config, settings: Record) -> list[Path]:
    """The paths in some settings, but for those that the simulation is yet to write."""
    made = config.simulation.folder if config.simulation else None
    return [path for path in named_paths(settings) if not (made and path.is_relative_to(made))]


def inspectable(config: Config, steps: dict[str, Record]) -> dict[str, Record]:
    """The steps whose inputs all exist before the run."""
    return {n: job for n, job in steps.items() if user_files(config, job) == [*named_paths(job)]}


def resolve_steps(config: Config) -> tuple[Tiling | None, dict[str, Record]]:
    from acreage.grid.locate import locate

    problems = Problems()
    for path in dict.fromkeys(user_files(config, config)):
        if path != config.results and not path.exists():
            problems.add(InputError(path, "does not exist", f"Paths start at {Path.cwd()}."))
        elif path != config.results and config.results.resolve().is_relative_to(path.resolve()):
            problems.add(InputError(path, "holds the results folder", "Put results elsewhere."))
    problems.raise_any()
    tiling = None
    if config.region:
        region = locate(config.region, config.region_crs, config.grid.crs, config.grid.pixel_size_m)
        tiling = Tiling(region=region, tile_size_px=config.grid.tile_size_px)
    steps = dict(resolve(config, tiling))
    if config.comparison:
        steps |= dict(comparison_steps(config, config.comparison, steps))
    return tiling, steps

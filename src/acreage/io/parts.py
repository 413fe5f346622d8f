"""Vector layers stored one GeoParquet file a tile. Each feature is whole, in one file."""

import json
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pyarrow.parquet
import shapely

from acreage.io.atomic import atomic
from acreage.io.index import TileIndex


def write_part(frame: gpd.GeoDataFrame, path: Path) -> None:
    with atomic(path) as draft:
        frame.to_parquet(draft, index=False)


class Parts:
    def __init__(self, index_path: Path) -> None:
        index = TileIndex.load(index_path)
        self.grid = index.tiling.grid
        self._paths = list(index.paths(index_path).values())
        self._read = lru_cache(maxsize=16)(gpd.read_parquet)
        self._extents = shapely.STRtree([_extent(path) for path in self._paths])

    def __iter__(self) -> Iterator[gpd.GeoDataFrame]:
        return (gpd.read_parquet(path) for path in self._paths)

    def near(self, area: shapely.Geometry) -> gpd.GeoDataFrame:
        """Features whose bounding box meets that of `area`, in order of id."""
        frames = [self._read(self._paths[part]) for part in self._extents.query(area)]
        found = [frame.iloc[frame.sindex.query(area)] for frame in frames]
        return pd.concat(found or [self._read(self._paths[0])[:0]]).sort_values("id")


def _extent(path: Path) -> shapely.Geometry | None:
    column = json.loads(pyarrow.parquet.read_schema(path).metadata[b"geo"])["columns"]["geometry"]
    return shapely.box(*column["bbox"]) if "bbox" in column else None

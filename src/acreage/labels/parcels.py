"""The user's parcels: fields to vote in, labels to learn from, or a reference to score by."""

import geopandas as gpd

from acreage.config.fields import Parcels, Reference
from acreage.errors import InputError, some
from acreage.grid import Region
from acreage.io import tables
from acreage.io.vectors import read_polygons
from acreage.labels.lines import enclosed_parcels
from acreage.labels.samples import within_region


def read_parcels(source: Parcels, region: Region, notes: list[str]) -> gpd.GeoDataFrame:
    """Those that share some area with the region, whole. By default, ids count rows from 1."""
    parcels = within_region(read_polygons(source.path, source.layer), region, source.path, notes)
    ids = parcels.index.to_series() + 1
    if source.id_column:
        ids = tables.column(parcels, source.id_column, source.path, "fields.parcels.id_column")
        if (faulty := ids.duplicated() | ids.isna()).any():
            found = f"has repeated or empty ids in {ids.name}: {some(ids[faulty].unique())}"
            raise InputError(source.path, found, "Make them unique, or leave out id_column.")
    return gpd.GeoDataFrame({"id": ids}, geometry=parcels.geometry)


def read_drawn(source: Reference, crs: str) -> gpd.GeoDataFrame:
    """Labelled parcels, wherever they lie."""
    if source.parcels:
        return read_polygons(source.parcels.path, source.parcels.layer, crs)[["geometry"]]
    return enclosed_parcels(source.boundaries or [], source.max_parcel_ha, crs)


def read_reference(source: Reference, region: Region) -> gpd.GeoDataFrame:
    return within_region(read_drawn(source, region.grid.crs), region, source.file, [])

"""Labelled parcels as a network's targets."""

from collections.abc import Callable

import geopandas as gpd
import numpy as np
import shapely
from scipy.ndimage import distance_transform_edt

from acreage.arrays import Array
from acreage.config.fields import FieldLabels, Mask
from acreage.grid import Region, Window
from acreage.grid.burn import burn
from acreage.io.cover import open_cover
from acreage.io.vectors import read_polygons
from acreage.labels.split import WITHHELD
from acreage.learning.chips import UNKNOWN, Truth

_VALIDATION_SHARE = 0.15
_LEARN, _VALIDATE, _TEST = range(3)


def complete_area(labels: FieldLabels, region: Region) -> shapely.Geometry | None:
    """Where every field is drawn, if anywhere."""
    if isinstance(labels.complete, bool):
        return region.outline if labels.complete else None
    extents = read_polygons(labels.complete.path, labels.complete.layer, region.grid.crs)
    return extents.union_all() & region.outline


def open_background(
    labels: FieldLabels, mask: Mask | None, region: Region
) -> Callable[[Window], Array]:
    """Land that is known to be no field, unless a parcel covers it."""
    grid, others = region.grid, labels.non_fields
    complete = complete_area(labels, region)
    non_fields = others and open_cover(others.path, others.layer, None, grid)
    cropland = mask and open_cover(mask.path, mask.layer, mask.values, grid)

    def read(window: Window) -> Array:
        known: Array = burn([complete], grid, window) > 0
        if non_fields:
            known |= non_fields(window)
        if cropland:
            known |= ~cropland(window)
        return known

    return read


class ParcelTruth:
    """Extent and boundary. Test parcels, their outlines and the land nearest to them are unknown,
    as is all land without a label."""

    def __init__(
        self,
        parcels: gpd.GeoDataFrame,
        test_fold: int,
        background: Callable[[Window], Array],
        region: Region,
        seed: int,
    ) -> None:
        self._grid, self._background = region.grid, background
        tested = parcels["fold"].isin([test_fold, WITHHELD]).to_numpy()
        groups = np.random.default_rng(seed).permutation(parcels["group"][~tested].unique())
        validating = parcels["group"].isin(groups[: int(_VALIDATION_SHARE * len(groups))])
        role = np.where(tested, _TEST, np.where(validating, _VALIDATE, _LEARN))
        # Test parcels are drawn last, so that they hide any edge they share.
        order = np.argsort(role, kind="stable")
        self._shapes, self._role = parcels.geometry.to_numpy()[order], role[order]
        self._tree = shapely.STRtree(self._shapes)
        self.training_parcels = int((role == _LEARN).sum())

    def labelled(self, window: Window) -> bool:
        return bool((self._role[self._tree.query(self._grid.box(window))] != _TEST).any())

    def __call__(self, window: Window) -> Truth:
        near = np.sort(self._tree.query(self._grid.box(window)))
        inside = burn(self._shapes[near], self._grid, window)
        outline = burn(shapely.boundary(self._shapes[near]), self._grid, window)
        background = self._background(window)
        extent = np.where(inside > 0, 1, np.where(background, 0, UNKNOWN))
        boundary = np.where(outline > 0, 1, np.where(extent == UNKNOWN, UNKNOWN, 0))
        owner = np.maximum(inside, outline)
        if owner.any():
            nearest = distance_transform_edt(
                owner == 0, return_distances=False, return_indices=True
            )
            owner = owner[tuple(nearest)]
        role = np.append(_LEARN, self._role[near])[owner]
        targets = np.where(role == _TEST, UNKNOWN, [extent, boundary]).astype(np.float16)
        return Truth(targets, role == _VALIDATE)

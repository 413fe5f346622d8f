"""The region's pixel grid and its tiles."""

from acreage.grid.pixels import Bounds, Grid, Window
from acreage.grid.region import Region, Tiling

__all__ = ["Bounds", "Grid", "Region", "Tiling", "Window"]

"""The region's rasters, as cloud-optimised GeoTIFFs."""

from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import rasterio.shutil

from acreage.arrays import Array
from acreage.compute import threads
from acreage.grid import Region, Window
from acreage.io.atomic import atomic
from acreage.io.tiles import write_tile
from acreage.products.legend import Entry
from acreage.products.styles import as_qml, raster_style

_WINDOW_PX = 1024


def write_cog(
    path: Path,
    region: Region,
    read: Callable[[Window], Array],
    description: str,
    legend: dict[int, Entry] | None = None,
) -> None:
    """One band of bytes; with a `legend`, they are classes."""
    with atomic(path) as draft:
        plain = draft.with_suffix(".plain.tif")
        with write_tile(plain, region.grid, region.grid.window, [description], "uint8") as out:
            if legend:
                out.raster.write_colormap(1, {code: entry.rgb for code, entry in legend.items()})
                out.raster.update_tags(
                    1, **{f"CLASS_{c}": entry.name for c, entry in legend.items()}
                )
            for window in region.windows(_WINDOW_PX):
                out.write(read(window)[None], window)
        rasterio.shutil.copy(
            plain,
            draft,
            driver="COG",
            compress="deflate",
            level=4,
            resampling="nearest" if legend else "average",
            blocksize=256,
            bigtiff="if_safer",
            num_threads=threads(),
        )
        if legend:
            _write_class_names(path.with_name(f"{path.name}.aux.xml"), legend)
        with atomic(path.with_suffix(".qml")) as style:
            ElementTree.ElementTree(as_qml(raster_style(legend))).write(style, encoding="utf-8")


def _write_class_names(path: Path, legend: dict[int, Entry]) -> None:
    """GeoTIFF has no place for category names, so GDAL and QGIS look for them beside it."""
    root = ElementTree.Element("PAMDataset")
    band = ElementTree.SubElement(root, "PAMRasterBand", band="1")
    names = ElementTree.SubElement(band, "CategoryNames")
    for code in range(max(legend) + 1):
        ElementTree.SubElement(names, "Category").text = legend[code].name if code in legend else ""
    with atomic(path) as draft:
        ElementTree.ElementTree(root).write(draft, encoding="utf-8")

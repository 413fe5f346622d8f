"""The STAC catalogues that have a name."""

from typing import NamedTuple

EARTH_SEARCH, PLANETARY_COMPUTER, CDSE = "earth-search", "planetary-computer", "cdse"

USABLE_RADAR = (
    "Use `stac: planetary-computer` or `earth_engine: true`, or make terrain-corrected GeoTIFFs "
    "with ASF HyP3, openEO or SNAP."
)
USABLE_OPTICAL = (
    "Use `stac: earth-search`, download the L2A products from the Copernicus Data Space, or "
    "correct these with Sen2Cor."
)


class Preset(NamedTuple):
    address: str
    collections: dict[str, list[str]]  # by sensor


PRESETS = {
    # Collection 1 is the more reliable, but has gaps that the older one fills.
    EARTH_SEARCH: Preset(
        "https://earth-search.aws.element84.com/v1",
        {"optical": ["sentinel-2-c1-l2a", "sentinel-2-l2a"]},
    ),
    PLANETARY_COMPUTER: Preset(
        "https://planetarycomputer.microsoft.com/api/stac/v1",
        {"optical": ["sentinel-2-l2a"], "radar": ["sentinel-1-rtc"]},
    ),
    CDSE: Preset("https://stac.dataspace.copernicus.eu/v1", {"optical": ["sentinel-2-l2a"]}),
}

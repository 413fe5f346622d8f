"""Write resources/gaofen/sixs.npz, and the direct runs that the tests compare it with.

Needs `sixs` from conda-forge on the PATH, and takes about twelve minutes of one core.
`make_sixs_table.py checks` writes only the direct runs.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from acreage import PROJECT
from acreage.compute import threads
from acreage.demo.deliveries import Planned
from acreage.demo.gaofen import HEIGHT_M, metadata_xml
from acreage.mosaics import sixs
from acreage.mosaics.gaofen import read_metadata
from acreage.mosaics.sixs import Conditions

AEROSOL_CODES = {"continental": 1, "urban": 3, "desert": 5}
ROWS = list(csv.DictReader((PROJECT / "resources/gaofen/responses.csv").read_text().splitlines()))


def band_filters(satellite: str) -> list[str]:
    filters = []
    for row in (row for row in ROWS if row["satellite"] == satellite):
        coarse = np.array(row["per_cent_every_5_nm"].split(), float) / 100
        fine = np.interp(np.arange(2 * len(coarse) - 1) / 2, range(len(coarse)), coarse)
        first = int(row["first_nm"]) / 1000
        filters.append(
            f"1\n{first} {first + 0.0025 * (len(fine) - 1):.4f}\n" + "\n".join(map(str, fine))
        )
    return filters


@cache
def run(at: Conditions, spectrum: str, ground: float = 0.2) -> dict[str, float]:
    """With no aerosol if the visibility is 0."""
    lines = [
        f"0\n{at.sun_zenith} 0 {at.view_zenith} {at.azimuth} 4 4",
        sixs.ATMOSPHERES.index(at.atmosphere) + 1,
        f"{AEROSOL_CODES[at.aerosol]}\n{at.visibility_km}" if at.visibility_km else "0\n-1",
        f"{-at.height_km}\n-1000\n{spectrum}\n0\n0\n0\n{ground}\n-1\n",
    ]
    printed = subprocess.check_output(["sixs"], input="\n".join(map(str, lines)), text=True)

    def numbers(label: str) -> list[float]:
        return [float(n) for n in re.findall(r"\d*\.\d+", re.findall(f"{label}(.*)", printed)[0])]

    return {
        "top": numbers("apparent reflectance")[0],
        "radiance": numbers("apparent reflectance")[1],
        "path": numbers("reflectance I")[2],
        "transmittance": numbers(r'total  sca\.   "')[2],
        "albedo": numbers("spherical albedo")[2],
        "gases": numbers(r"global gas\. trans\. ")[2],
        "rayleigh": numbers("optical depth total")[0],
    }


def scattering(node: tuple[str, float, float, float, float, float, float]) -> list[float]:
    aerosol, visibility, height, sun, view, azimuth, wavelength = node
    at = Conditions(
        "midlatitude_summer", aerosol, visibility, height, sun, view, azimuth * bool(sun and view)
    )
    found = run(at, f"-1\n{wavelength}")
    return [found["path"], found["transmittance"], found["albedo"]]


def clear_air(
    spectrum: str, atmosphere: str = "midlatitude_summer", height: float = 0, sun: float = 0
) -> dict[str, float]:
    return run(Conditions(atmosphere, "continental", 0, height, sun, 0, 0), spectrum)


def write_table(pool: ThreadPoolExecutor) -> None:
    axes = (
        sixs.AEROSOLS,
        sixs.VISIBILITIES_KM,
        sixs.HEIGHTS_KM,
        sixs.SUN_ZENITHS,
        sixs.VIEW_ZENITHS,
        sixs.AZIMUTHS,
        sixs.WAVELENGTHS_UM,
    )
    filters = [band_filters(satellite) for satellite in sixs.SATELLITES]
    gases = [
        [
            [
                [
                    [clear_air(band, air, height, sun)["gases"] for band in bands]
                    for sun in sixs.SUN_ZENITHS[::2]
                ]
                for height in sixs.HEIGHTS_KM
            ]
            for air in sixs.ATMOSPHERES
        ]
        for bands in filters
    ]
    some = np.arange(0.44, 0.9, 0.02)[::-1]
    depths = np.log([clear_air(f"-1\n{wavelength:.2f}")["rayleigh"] for wavelength in some])
    own = np.log([[clear_air(band)["rayleigh"] for band in bands] for bands in filters])
    scattered = np.array(list(pool.map(scattering, product(*axes))), np.float32)
    np.savez_compressed(
        sixs.TABLE,
        scattering=scattered.reshape(*map(len, axes), 3),
        gases=gases,
        wavelengths=np.exp(np.interp(own, depths, np.log(some))),
    )


def direct_run(seed: int) -> dict[str, object]:
    """Whole bands at a random point between the nodes."""
    random, satellite = np.random.default_rng(seed), sixs.SATELLITES[seed % 2]
    numbers = random.uniform((0.01, 0, 5, 0, 0), (0.11, 3.5, 66, 32, 180))
    numbers[0] = 1 / numbers[0]
    at = Conditions(sixs.ATMOSPHERES[seed % 5], sixs.AEROSOLS[seed % 3], *numbers.round(1).tolist())
    ground = random.uniform(0.02, (0.2, 0.3, 0.4, 0.6)).round(2).tolist()
    top = [run(at, band, g)["top"] for band, g in zip(band_filters(satellite), ground, strict=True)]
    return {"satellite": satellite, "at": at, "ground": ground, "top": top}


def delivery_run(sensor: str) -> list[list[float]]:
    """Each band's DN over grounds of 0, 0.3 and 0.6, in the tests' simulated delivery."""
    with tempfile.NamedTemporaryFile("w") as file:
        print(metadata_xml(Planned(sensor, date(2022, 4, 4), 114.5, 34.59)), file=file, flush=True)
        seen = read_metadata(Path(file.name))
    angles = seen.sun_zenith, seen.view_zenith, (seen.sun_azimuth - seen.view_azimuth) % 360
    at = Conditions("midlatitude_summer", "continental", 40, HEIGHT_M / 1000, *angles)
    return [
        [round(run(at, band, ground)["radiance"] / gain, 2) for ground in (0, 0.3, 0.6)]
        for band, gain in zip(band_filters(seen.satellite), seen.gains, strict=True)
    ]


if __name__ == "__main__":
    with ThreadPoolExecutor(threads()) as pool:
        if sys.argv[1:] != ["checks"]:
            write_table(pool)
        runs = ",\n".join(map(json.dumps, pool.map(direct_run, range(40))))
    (PROJECT / "tests/mosaics/direct_sixs_runs.json").write_text(f"[\n{runs}\n]\n")
    numbers = {sensor: delivery_run(sensor) for sensor in ("GF2_PMS1", "GF6_PMS")}
    (PROJECT / "tests/mosaics/direct_sixs_delivery.json").write_text(json.dumps(numbers) + "\n")

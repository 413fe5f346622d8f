"""Measuring a scene: where it truly lies, where it is clouded, and how its bands fuse."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import shapely

from acreage.arrays import Array
from acreage.grid import Grid, Region, Window
from acreage.grid.burn import burn
from acreage.imagery.bands import REFLECTANCE
from acreage.io.areas import read_area
from acreage.io.rasters import GridReader
from acreage.io.tiles import write_tile
from acreage.mosaics import clouds
from acreage.mosaics.control import fit_control_points
from acreage.mosaics.fusion import Fusion
from acreage.mosaics.matching import Match, align, patches_in
from acreage.mosaics.opening import Opened
from acreage.mosaics.prepared import BANDS, CLOUD, PICTURE, Prepared
from acreage.mosaics.reference import Reference
from acreage.mosaics.views import Viewer
from acreage.plan.settings import PrepareScene

_SHADOW_REACH_M = 3000  # clouds this far outside the region may shade it
_RELIEF_M = 500  # how far hills may carry a scene's edge from its footprint


def picture_grid(region: Region) -> Grid:
    return Grid.covering(region.outline.bounds, region.grid.crs, clouds.PIXEL_M)


def prepare(
    job: PrepareScene, opened: Opened, reference: Reference | None, folder: Path
) -> Prepared:
    scene, region = opened.scene, job.region
    findings, notes = dict(scene.findings), list(scene.notes)
    with ExitStack() as files:
        colour = files.enter_context(Viewer(scene.colour, region.grid.crs, folder))
        pan = files.enter_context(Viewer(scene.pan, region.grid.crs, folder)) if scene.pan else None
        shown = colour.footprint() & region.outline
        # Its own bands can be compared outside a small region too.
        nearby = colour.footprint() & region.outline.envelope.buffer(1500)
        own_grid = Grid.covering(nearby.bounds, region.grid.crs, scene.colour.pixel_size_m)
        if pan:
            match = align(pan, partial(colour.render, own_grid), own_grid, nearby)
            findings["pan_to_colour"] = _described(match)
            if not match.reliable:
                notes.append(f"{scene.name}: its pan band could not be matched, and is not moved.")
        findings["shift"] = _place(job, colour, pan, reference, shown, notes)

        area = colour.footprint().buffer(_RELIEF_M * bool(pan))
        bounds = area.bounds
        area &= region.outline.buffer(_SHADOW_REACH_M)
        cloud_share, clear_km2 = _write_picture(
            job, opened, colour, reference, area, folder / PICTURE
        )
        fusion = pan and _fit_fusion(scene, colour, pan, own_grid, nearby, folder / PICTURE)
    return scene.model_copy(
        update={
            "colour": colour.view,
            "pan": pan and pan.view,
            "fusion": fusion,
            "bounds": bounds,
            "cloud_share": cloud_share,
            "clear_km2": clear_km2,
            "findings": findings,
            "notes": notes,
        }
    )


def _described(match: Match) -> dict[str, object]:
    return match._asdict() | {"applied": match.reliable}


def _place(
    job: PrepareScene,
    colour: Viewer,
    pan: Viewer | None,
    reference: Reference | None,
    shown: shapely.Geometry,
    notes: list[str],
) -> dict[str, object] | None:
    viewers, spot, ready = [*filter(None, (pan, colour))], shown.centroid, job.delivery.ready
    for viewer in viewers if job.alignment.control_points else []:
        assert job.alignment.control_points
        if fit := fit_control_points(
            job.alignment.control_points, viewer, job.region.grid.crs, spot
        ):
            for each in viewers:
                each.move(fit.metres, spot)
            east, north = fit.metres.round(2).tolist()
            return {"by": "control points", "east_m": east, "north_m": north, "applied": True} | {
                "points": fit.points,
                "left_out_error_m": fit.left_out_error_m,
            }
    if ready and not ready.align:
        return None
    unplaced = f"{job.delivery.name} is not aligned, and may be tens of metres off"
    if not (reference and job.alignment.to_sentinel2):
        notes.append(f"{unplaced}: add sentinel2, or mosaics.alignment.control_points.")
        return None
    match = align(colour, reference.read, reference.grid, shown)
    if not match.reliable:
        notes.append(
            f"{unplaced}: only {match.agreeing} of {match.patches} patches agree on its shift "
            "from Sentinel-2. Give mosaics.alignment.control_points."
        )
    elif pan:
        pan.move(np.array([match.east_m, match.north_m]), spot)
    return {"by": f"Sentinel-2 of {reference.period}"} | _described(match)


def _write_picture(
    job: PrepareScene,
    opened: Opened,
    colour: Viewer,
    reference: Reference | None,
    area: shapely.Geometry,
    path: Path,
) -> tuple[float, float]:
    """The share of it that is masked, and the clear square kilometres of the region."""
    scene, grid = opened.scene, picture_grid(job.region)
    extent, bands = grid.window_around(area.bounds), BANDS[: len(scene.colour.indexes)]
    picture, before = (np.zeros((n, *extent.shape), np.uint16) for n in (len(bands), 2))
    for window in extent.split(max(int(1024 * scene.colour.pixel_size_m / clouds.PIXEL_M), 1)):
        if area.intersects(grid.box(window)):
            values = colour.render(grid, window, scene.radiometry.apply)
            picture[window.within(extent)] = REFLECTANCE.encode(values)
            if reference and scene.units == "reflectance":
                for layer, band in zip(before, (bands[0], bands[-1]), strict=True):
                    layer[window.within(extent)] = reference.codes_on(band, grid, window)
    cloud, known = np.zeros(extent.shape, bool), picture[0] > 0
    if job.clouds.detect:
        cloud = clouds.find_clouds(picture, before, scene.units, opened.shadow_per_metre)
    for drawn in job.clouds.drawn.values():
        cloud |= burn(read_area(drawn, grid.crs).buffer(0.71 * clouds.PIXEL_M), grid, extent) > 0
    with write_tile(path, grid, extent, [*bands, CLOUD], "uint16") as out:
        out.write(picture, extent, bands)
        out.write(cloud[None].astype(np.uint16), extent, [CLOUD])
    known &= burn([job.region.outline.buffer(clouds.PIXEL_M)], grid, extent) > 0
    share = float((cloud & known).sum() / max(known.sum(), 1))
    return share, float((known & ~cloud).sum() * clouds.PIXEL_M**2 / 1e6)


def _fit_fusion(
    scene: Prepared, colour: Viewer, pan: Viewer, grid: Grid, area: shapely.Geometry, picture: Path
) -> Fusion:
    """One fit for the scene, on clear ground if there is enough."""
    pixels = []
    convert: Callable[[Array], Array] = scene.radiometry.apply
    patches: list[Window] = patches_in(area, grid) or [
        grid.window_around(area.centroid.buffer(400).bounds)
    ]
    with GridReader(picture, grid, classes=True) as mask:
        for patch in patches:
            layers = (
                colour.render(grid, patch, convert),
                pan.render(grid, patch),
                mask.read([5], patch),
            )
            pixels.append(np.vstack(layers).reshape(6, -1))
    known = np.hstack(pixels)
    known = known[:, np.isfinite(known).all(axis=0)]
    clear = known[:, known[5] == 0] if (known[5] == 0).sum() > 1000 else known
    return Fusion.fit(clear[:4], clear[4])

import numpy as np
import shapely

from acreage.config.fields import FieldLabels, Mask, Reference
from acreage.demo.formats import write_raster
from acreage.fields.truth import Background, ParcelTruth
from acreage.labels.parcels import read_drawn

from builders import CRS, grid, region, shapes

GRID = grid(20, 40)
PARCELS = shapes(shapely.box(2, 0, 8, 20), shapely.box(14, 0, 20, 20), group=[0, 1])


def middle_row(labels, parcels=PARCELS, tested=(False, False), mask=None, reference=None):
    """Extent and boundary, with ? where they are unknown."""
    background = Background(labels, mask, reference, region(GRID))
    truth = ParcelTruth(parcels, np.array(tested), labels, background, GRID, 1, 0)
    targets, _ = truth.read(GRID.window)
    return ["".join("01?"[value] for value in plane[10, :28]) for plane in targets[:2]]


def test_unlabelled_land_is_unknown_and_non_fields_are_not(tmp_path):
    shapes(shapely.box(22, 0, 25, 20)).to_file(tmp_path / "pond.gpkg")
    assert middle_row(FieldLabels(parcels="-", non_fields=tmp_path / "pond.gpkg")) == [
        "??111111??????111111??000???",
        "??100001??????100001??000???",
    ]


def test_complete_labels_hide_a_test_parcel_and_the_land_nearest_it():
    extent, _ = middle_row(FieldLabels(parcels="-", complete=True), tested=(False, True))
    assert extent == "00111111000?????????????????"


def test_land_outside_the_cropland_mask_is_no_field(tmp_path):
    write_raster(tmp_path / "mask.tif", np.uint8(np.indices((20, 40))[1:] < 24), GRID)
    extent, _ = middle_row(FieldLabels(parcels="-"), mask=Mask(path=tmp_path / "mask.tif"))
    assert extent == "??111111??????111111????0000"


def test_nothing_is_learnt_from_land_that_scores_the_map(tmp_path):
    shapes(shapely.box(23, 0, 40, 20)).to_file(tmp_path / "east.gpkg")
    reference = Reference(parcels="-", complete=tmp_path / "east.gpkg")
    extent, _ = middle_row(FieldLabels(parcels="-", complete=True), reference=reference)
    assert extent == "00111111000000111111000?????"


def test_boundary_lines_enclose_parcels_and_large_regions_are_no_fields(tmp_path):
    lines = np.zeros((1, 20, 40), np.uint8)
    lines[..., [5, 12]] = 255
    write_raster(tmp_path / "lines.tif", lines, GRID)
    labels = FieldLabels(boundaries=tmp_path / "lines.tif", max_parcel_ha=3, complete=True)
    assert middle_row(labels, read_drawn(labels, CRS).assign(group=0)) == [
        "1111111111111000000000000000",
        "0000010000001000000000000000",
    ]

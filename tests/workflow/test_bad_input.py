import sys

import pytest

from builders import run


def truncate_a_scene(project):
    file = next(project.folder.glob("data/sentinel2/*.SAFE/**/*B08*.jp2"))
    file.write_bytes(file.read_bytes()[:5000])


def lose_the_crs(project):
    (project.folder / "data/samples.prj").unlink()


def setting(**changes):
    return lambda project: project.config.update(changes)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (setting(sentinel1="data/radar"), "data/radar: does not exist"),
        (setting(vot={}), "my.yaml: is not a valid config"),
        (lose_the_crs, "data/samples.shp: has no CRS"),
        (setting(region=[114, 35, 114.1, 35.1]), "data/samples.shp: lies outside the region"),
        (
            setting(season={"start": "2020-01-01", "end": "2020-04-30"}),
            "has no scenes in the season",
        ),
        (truncate_a_scene, "B08_10m.jp2: cannot be read"),
    ],
)
def test_one_message_no_traceback_and_no_output(project, spoil, message):
    project.config["results"] = "other"
    spoil(project)
    done = project.attempt()
    assert done.returncode != 0
    assert done.stdout.count("Error") == 1
    assert message in done.stdout
    assert "Traceback" not in done.stdout
    assert not project.results.exists()


def test_check_describes_a_run_or_reports_every_problem(project):
    check = [sys.executable, "-m", "acreage", "check", "my.yaml"]
    printed = run(check, project.folder, check=True).stdout
    for expected in ("tiles: 4", "2022-01-01 to 2022-01-31: 2", "大蒜: ", "core-minutes"):
        assert expected in printed
    truncate_a_scene(project)
    lose_the_crs(project)
    printed = run(check, project.folder).stdout
    assert "has no CRS" in printed
    assert "cannot be read" in printed

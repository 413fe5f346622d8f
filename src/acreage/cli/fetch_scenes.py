import warnings

from rasterio.errors import NotGeoreferencedWarning

from acreage.cli.arguments import In, Out, Settings
from acreage.imagery.earth_engine.fetch import fetch_composites
from acreage.imagery.remote import SearchResult
from acreage.imagery.scenes import SceneList
from acreage.imagery.stac.fetch import fetch_catalogues
from acreage.plan.settings import FetchScenes


def main(settings: Settings, search: In, out: Out, connections: int = 8) -> None:
    """The files of FOLDER/SENSOR.json go in FOLDER/SENSOR, which is no declared output, or
    Snakemake would delete it before the run that resumes."""
    warnings.simplefilter("ignore", NotGeoreferencedWarning)  # such files are placed by their item
    job, found = FetchScenes.load(settings), SearchResult.of(search)
    fetch = fetch_composites if job.sources[0].earth_engine else fetch_catalogues
    scenes = fetch(job, found.scenes, out.with_suffix(""), connections)
    SceneList(scenes=scenes, notes=found.notes).save(out)

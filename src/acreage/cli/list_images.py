from acreage.cli.arguments import Out, Settings
from acreage.imagery.images import list_images
from acreage.plan.settings import ListImages


def main(settings: Settings, out: Out) -> None:
    job = ListImages.load(settings)
    list_images(job.images, job.region).save(out)

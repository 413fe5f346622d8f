from acreage.cli.arguments import Out, Settings, report
from acreage.io.atomic import atomic
from acreage.learning.ftw import import_checkpoint
from acreage.learning.ftw_registry import released
from acreage.plan.settings import ImportModel


def main(settings: Settings, out: Out) -> None:
    job = ImportModel.load(settings)
    checkpoint, terms = job.checkpoint, None
    if checkpoint is None:
        release = released(job.registry_name or "")
        report([release.terms])
        checkpoint, terms = release.fetch(), release.terms
    with atomic(out) as draft:
        import_checkpoint(checkpoint, job.enlargement, terms, draft)

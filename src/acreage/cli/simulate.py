from acreage.cli.arguments import Out, Settings
from acreage.demo.writing import write_simulation
from acreage.io.atomic import atomic
from acreage.plan.settings import Simulate


def main(settings: Settings, out: Out) -> None:
    job = Simulate.load(settings)
    with atomic(out) as draft:
        write_simulation(draft, job.region.grid, job.season, job.simulation.seed, job.gaofen)

"""What the Snakefile calls: planning a run, and starting it safely."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

import filelock

from acreage.config import Config, parse_config, read_config
from acreage.errors import InputError, stopping_plainly
from acreage.io.atomic import DRAFT_PREFIX
from acreage.plan.inspection import inspect
from acreage.plan.plan import Plan, inspectable, resolve_steps


class Run:
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        # Rules call the `acreage` beside this Snakemake, whether or not its environment is active.
        os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        with stopping_plainly():
            self._config = _load(workflow, config)
            self._saved = self._config.results / "work" / "plan.json"
            if not workflow.is_main_process:
                # A cluster job parses the Snakefile again, and must not list the scenes again.
                self.plan = Plan.load(self._saved)
                return
            _, self._steps = resolve_steps(self._config)
            self.plan = Plan.of(self._config, self._steps)
            self._write_new_settings()
        self._lock = filelock.FileLock(self.plan.work / "lock", blocking=False)
        _allow_plain_rerun(workflow)

    def _write_new_settings(self) -> None:
        """Inputs are checked first, so bad ones stop the run before anything is written."""
        new = {
            step: job for step, job in self._steps.items() if not self.plan.settings(step).exists()
        }
        inspect(inspectable(self._config, new))
        for step, settings in new.items():
            settings.save(self.plan.settings(step))

    def start(self) -> None:
        work = self.plan.work
        with stopping_plainly():
            try:
                self._lock.acquire()
            except filelock.Timeout:
                remedy = "Wait for it, or choose another results folder."
                raise InputError(self.plan.results, "is in use by another run", remedy) from None
        self.plan.save(self._saved)
        # Were old settings kept, going back to them would not look like a change.
        current = {self.plan.settings(step) for step in self.plan.keys}
        for stale in {*(work / "settings").glob("*.json")} - current:
            stale.unlink()
        for draft in list(self.plan.results.rglob(f"{DRAFT_PREFIX}*")):
            shutil.rmtree(draft, ignore_errors=True)


def _allow_plain_rerun(workflow: Any) -> None:
    """Act as --rerun-incomplete and --nolock do. Outputs are atomic, and our own lock, unlike
    Snakemake's, ends with its process. A Snakefile has no way to say so, and these settings do
    not exist until it has been parsed."""
    execute = workflow.execute

    def execute_with_flags(*args: Any, **kwargs: Any) -> Any:
        workflow.dag_settings.force_incomplete = True
        workflow.execution_settings.lock = False
        return execute(*args, **kwargs)

    workflow.execute = execute_with_flags


def _load(workflow: Any, config: dict[str, Any]) -> Config:
    """The demo is read only when there is no other config, so none of it can leak into one."""
    given = workflow.config_settings.configfiles
    if config or given:
        return parse_config(config, ", ".join(map(str, given)) or "--config")
    return read_config(Path(workflow.basedir, "config", "config.yaml"))


def options(wildcards: object, input: Any) -> list[str]:
    """A rule's named inputs as its subcommand's options."""
    return [
        f"--{name.replace('_', '-')}={file}"
        for name, files in input.items()
        if name not in ("settings", "simulation")
        for file in ([files] if isinstance(files, str) else files)
    ]

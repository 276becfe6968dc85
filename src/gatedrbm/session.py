"""One invocation of Snakemake: what its rules look up, and what happens around its jobs."""

import atexit
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from filelock import FileLock, Timeout

from gatedrbm.backend.files import write_whole
from gatedrbm.pipeline import environment, forking, layout, provenance
from gatedrbm.pipeline.jobs import Job, stale
from gatedrbm.pipeline.request import Request
from gatedrbm.settings.loading import dump
from gatedrbm.settings.schema import SettingsError
from gatedrbm.tracking import follower

JOB_COMMAND = [sys.executable, "-m", "gatedrbm.stages"]


class Session:
    def __init__(self, workflow: Any) -> None:
        environment.make_absolute()
        self._workflow = workflow
        self._follower: subprocess.Popen[bytes] | None = None
        try:
            self.request = request = Request.from_snakemake(workflow.config)
            self.targets = list(request.plans[0].targets)
        except SettingsError as error:
            sys.exit(f"Error: {error}")
        self.folder = request.folder
        self._lock = FileLock(self.folder / layout.RUN_LOCK, thread_local=False)

        # Snakemake calls no handler when it has nothing to do, yet MLflow may be behind.
        atexit.register(self._finish)

    @cached_property
    def _jobs(self) -> dict[str, Job]:
        """By id. Snakemake tells its targets only once it has read the Snakefile."""
        workflow, request = self._workflow, self.request
        asked = set(workflow.dag_settings.targets) or {"all"}
        planned = [job for plan in request.plans for job in plan.jobs]
        named = [job for job in planned if asked & {*job.files}]
        wanted = request.jobs(sorted(asked & {*self.targets}), named)
        if workflow.is_main_process:
            # Snakemake's own records can be lost or cut short by a kill. Receipts cannot.
            workflow.dag.forcefiles |= {layout.receipt(j.id) for j in stale(wanted, self.folder)}
        return {job.id: job for job in planned + wanted}

    # For the rules

    def files_of(self, target: str) -> Callable[[Any], list[str]]:
        def files(wildcards: Any) -> list[str]:
            summaries = [job for job in self._jobs.values() if job.stage in layout.SUMMARY_STAGES]
            return [path for job in self.request.select([target]) + summaries for path in job.files]

        return files

    def inputs(self, stage: str) -> Callable[[Any], list[str]]:
        return self.ask(stage, lambda job: [path for need in job.needs for path in need.files])

    def params(self, stage: str) -> dict[str, Callable[[Any], Any]]:
        """The job's id, and the hashes whose change makes Snakemake run it again."""
        return {
            "job": self.ask(stage, lambda job: job.id),
            "settings": self.ask(stage, lambda job: job.causes["settings"]),
            "code": self.ask(stage, lambda job: job.causes["code"]),
            "upstream": self.ask(stage, lambda job: job.causes["upstream"]),
        }

    def gpus(self, stage: str) -> Callable[[Any], int]:
        return self.ask(stage, lambda job: int(job.settings.get("device") == "gpu"))

    def ask[T](self, stage: str, question: Callable[[Job], T]) -> Callable[[Any], T]:
        """A function of a rule's wildcards, from a function of its job."""
        return lambda wildcards: question(self._job(stage, wildcards))

    def _job(self, stage: str, wildcards: Any) -> Job:
        return self._jobs[layout.job_id(stage).format(**dict(wildcards.items()))]

    # Around the jobs

    def start(self) -> None:
        """Take the folder, and hand out the orders for the jobs that Snakemake is about to run."""
        try:
            self._lock.acquire(timeout=1)
        except Timeout:
            sys.exit(f"Error: another run is using {self.folder}. Wait for it, or use a new name.")
        if self._workflow.local_exec:
            # Its limit on submissions wakes the scheduler once a second for every job ever run.
            self._workflow.scheduler.job_rate_limiter = None
        due = (job for job in self._workflow.dag.needrun_jobs() if job.name in layout.OUTPUTS)
        jobs = [self._job(job.name, job.wildcards) for job in due]
        self._order(jobs)
        forking.prepare(jobs)
        for plan in self.request.plans:
            write_whole(self.folder / plan.variant / "config.yaml", dump(plan.settings))
        self._follower = follower.start(self.folder)

    def _order(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            # From here on its old files must not pass for results, even if this run is killed.
            (self.folder / layout.receipt(job.id)).unlink(missing_ok=True)
            if job.stage in layout.SUMMARY_STAGES:
                for path in job.outputs.values():
                    (self.folder / path).unlink(missing_ok=True)
            job.order(provenance.commit()).write(self.folder / layout.order(job.id))

    def _finish(self) -> None:
        """Sum up whatever exists, even after a failure, and let MLflow catch up."""
        workflow = self._workflow
        if not self._lock.is_locked:
            if workflow.is_main_process and workflow.execution_settings and not workflow.dryrun:
                follower.catch_up(self.folder)
            return
        if self._follower:
            for job in self.request.summaries([]):
                if job.why_stale(self.folder):
                    self._order([job])
                    with (self.folder / layout.log(job.id)).open("wb") as log:
                        command = [*JOB_COMMAND, job.id]
                        subprocess.run(
                            command, cwd=self.folder, stdout=log, stderr=log, check=False
                        )
            follower.stop(self._follower)
        self._lock.release()

"""One node of the DAG, and whether its files are up to date."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from gatedrbm.pipeline import layout
from gatedrbm.pipeline.fingerprint import code_used_by, digest
from gatedrbm.pipeline.records import Record
from gatedrbm.settings.loading import flatten

KIND_PACKAGES = {"evaluate": "gatedrbm.experiments", "figure": "gatedrbm.figures"}


@dataclass(eq=False)
class Job:
    stage: str
    name: str
    seed: int | None
    variant: str
    settings: dict[str, Any]
    needs: list[Job] = field(repr=False)
    timed: bool = False

    @cached_property
    def id(self) -> str:
        return self._filled(layout.job_id(self.stage))

    @cached_property
    def outputs(self) -> dict[str, str]:
        return {role: self._filled(path) for role, path in layout.OUTPUTS[self.stage].items()}

    @property
    def files(self) -> list[str]:
        return [*self.outputs.values(), layout.receipt(self.id)]

    @property
    def code(self) -> dict[str, str]:
        modules = [f"gatedrbm.stages.{self.stage}"]
        if self.stage in KIND_PACKAGES:
            modules.append(f"{KIND_PACKAGES[self.stage]}.{self.settings['kind']}")
        return code_used_by(*modules)

    @cached_property
    def causes(self) -> dict[str, Any]:
        """All that the result depends on."""
        upstream = digest([need.key for need in self.needs])
        return {"settings": self.settings, "code": digest(self.code), "upstream": upstream}

    @cached_property
    def key(self) -> str:
        return digest([self.stage, self.name, self.seed, self.causes])

    def order(self, commit: str) -> Record:
        inputs = {}
        for need in self.needs:
            stream = {"stream": need.settings["stream"]} if need.stage == "train" else {}
            role = need.id if self.stage == "tabulate" else f"{need.stage}/{need.name}"
            inputs[role] = need.outputs | stream
        return Record(
            id=self.id,
            stage=self.stage,
            name=self.name,
            seed=self.seed,
            variant=self.variant,
            key=self.key,
            settings=self.settings,
            code=self.code,
            needs={need.id: need.key for need in self.needs},
            inputs=inputs,
            outputs=self.outputs,
            commit=commit,
        )

    def why_stale(self, folder: Path) -> str | None:
        """Why the files in `folder` are not this job's, or None if they are."""
        receipt = Record.read(folder / layout.receipt(self.id))
        if receipt is None:
            return "it has not run to the end"
        if receipt.key == self.key:
            missing = [path for path in self.outputs.values() if not (folder / path).exists()]
            return f"{missing[0]} is missing" if missing else None
        if self.stage in layout.SUMMARY_STAGES:
            return "what it sums up has changed"
        before, now = flatten(receipt.settings), flatten(self.settings)
        if keys := _differing(before, now):
            return ", ".join(f"{key}: {before.get(key)} -> {now.get(key)}" for key in keys)
        if modules := _differing(receipt.code, self.code):
            return f"code changed in {', '.join(modules)}"
        return "its inputs changed"

    def _filled(self, template: str) -> str:
        job = self.name if self.seed is None else f"{self.name}/seed{self.seed}"
        return template.format(variant=self.variant, job=job)


def with_needs(jobs: Iterable[Job]) -> list[Job]:
    """These jobs and all that they depend on, each after its needs."""
    found: dict[Job, None] = {}

    def visit(job: Job) -> None:
        if job not in found:
            for need in job.needs:
                visit(need)
            found[job] = None

    for job in jobs:
        visit(job)
    return list(found)


def stale(jobs: Iterable[Job], folder: Path, forced: Container[Job] = ()) -> dict[Job, str]:
    """Those of these jobs and their needs that have to run, with the reason."""
    reasons: dict[Job, str] = {}
    for job in with_needs(jobs):
        after = next((f"it needs {need.id}" for need in job.needs if need in reasons), None)
        if reason := job.why_stale(folder) or ("--force" if job in forced else after):
            reasons[job] = reason
    return reasons


def _differing(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    return [key for key in now | before if before.get(key) != now.get(key)]

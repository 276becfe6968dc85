"""From settings to jobs. A job depends on whatever its settings refer to."""

from collections import defaultdict
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gatedrbm.pipeline.fingerprint import digest
from gatedrbm.pipeline.jobs import Job, with_needs
from gatedrbm.settings.loading import CONFIG
from gatedrbm.settings.schema import Settings, SettingsError
from gatedrbm.settings.sections import Section, suggestion

ON_REQUEST = {"extensions"}  # targets that `all` leaves out


class Plan:
    """The jobs of one set of settings.

    The plans of a sweep pass one `shared` dictionary along, and so use the first plan's job
    wherever their own would compute the same.
    """

    def __init__(self, settings: Settings, variant: str, shared: dict[str, Job]) -> None:
        self.settings, self.variant, self._shared = settings, variant, shared
        self._made: dict[tuple[str, str, int | None], Job] = {}
        # Without CuPy, "auto" is "cpu", and changing one for the other must not retrain.
        is_cpu = settings.device == "auto" and find_spec("cupy") is None
        self.device = "cpu" if is_cpu else settings.device
        try:
            self.targets = self._targets()
        except RecursionError:
            raise SettingsError("Some experiments refer to each other in a circle.") from None
        self.jobs = with_needs(job for jobs in self.targets.values() for job in jobs)

    def select(self, targets: Iterable[str]) -> list[Job]:
        """The jobs of these targets, with all that they need."""
        chosen: list[Job] = []
        for target in targets:
            if target not in self.targets:
                is_entry = "." in target
                hint = suggestion(target, (t for t in self.targets if ("." in t) == is_entry))
                if (CONFIG / f"presets/{target}.yaml").exists():
                    hint = f"It is a preset: write --preset {target}."
                raise SettingsError(f"There is no target {target!r}. {hint}")
            chosen += self.targets[target]
        return with_needs(chosen)

    def summary(self, name: str, folder: Path, coming: Iterable[Job] = ()) -> list[Job]:
        """The scorecard and the report of all results that are up to date, or are `coming`."""
        coming = set(coming)
        ready = [job for job in self.jobs if job in coming or not job.why_stale(folder)]
        values = self.settings.model_dump(mode="json")
        tables = [job for job in ready if job.stage == "tabulate"]
        # What runs on request only is not missing until it has been asked for.
        unasked = {name for name, e in self.settings.experiments.items() if e.target in ON_REQUEST}
        unasked -= {job.name for job in tables}
        claims = {
            id: c
            for id, c in values["claims"].items()
            if c["measured"].partition("/")[0] not in unasked
        }
        judging = {"claims": claims, "comparable": values["comparable"]}
        scorecard = Job("scorecard", name, None, self.variant, judging, tables)
        # `plan` stays the same while the results of one set of settings and code come in.
        page = {"config": values, "plan": digest([values, [job.key for job in self.jobs]])}
        return [scorecard, Job("report", name, None, self.variant, page, [scorecard, *ready])]

    def _targets(self) -> dict[str, list[Job]]:
        settings = self.settings
        groups: dict[str, list[Job]] = defaultdict(list)
        singles: dict[str, list[Job]] = {}
        for name, experiment in settings.experiments.items():
            singles[f"experiments.{name}"] = [self._table(name)]
            groups[experiment.target].append(self._table(name))
        for name, figure in settings.figures.items():
            job = self._job("figure", name, None, figure, settings.seeds[0])
            singles[f"figures.{name}"] = singles[name.partition("_")[0]] = [job]
            groups[figure.target].append(job)
            groups["figures"] += [] if figure.target in ON_REQUEST else [job]
        for name in settings.models:
            singles[f"models.{name}"] = [self._model(name, seed) for seed in settings.seeds]
        usual = [jobs for target, jobs in groups.items() if target not in ON_REQUEST]
        everything = with_needs(job for jobs in usual for job in jobs)
        # A model that no experiment or figure uses is still trained.
        used = set(with_needs(job for jobs in groups.values() for job in jobs))
        for name in settings.models:
            if used.isdisjoint(singles[f"models.{name}"]):
                everything += with_needs(singles[f"models.{name}"])
        singles = {
            name: jobs for name, jobs in singles.items() if "." in name or name[-1].isdigit()
        }
        return (
            singles
            | groups
            | {
                "data": [job for job in everything if job.stage == "download"],
                "streams": [self._stream(name) for name in settings.streams],
                "all": everything,
            }
        )

    def _stream(self, name: str) -> Job:
        return self._job("stream", name, None, self.settings.streams[name], None)

    def _model(self, name: str, seed: int) -> Job:
        return self._job("train", name, seed, self.settings.models[name], seed)

    def _evaluation(self, name: str, seed: int) -> Job:
        experiment = self.settings.experiments[name]
        seed = seed if experiment.seeds == "all" else self.settings.seeds[0]
        job = self._job(
            "evaluate", name, None if experiment.seeds == "none" else seed, experiment, seed
        )
        job.timed = experiment.timed
        return job

    def _table(self, name: str) -> Job:
        needs = dict.fromkeys(self._evaluation(name, seed) for seed in sorted(self.settings.seeds))
        return self._share(Job("tabulate", name, None, self.variant, {}, list(needs)))

    def _job(
        self, stage: str, name: str, seed: int | None, entry: Section, inputs_seed: int | None
    ) -> Job:
        if (stage, name, seed) not in self._made:
            values: dict[str, Any] = entry.model_dump(mode="json", exclude={"target", "caption"})
            needs = list(dict.fromkeys(self._needs(stage, entry, inputs_seed or 0)))
            if stage == "train" or (
                stage == "evaluate" and any(n.stage != "download" for n in needs)
            ):
                values["device"] = self.device
            if stage == "figure":
                values["comparable"] = self.settings.comparable
            job = Job(stage, name, seed, self.variant, values, needs)
            self._made[stage, name, seed] = self._share(job)
        return self._made[stage, name, seed]

    def _needs(self, stage: str, entry: Section, seed: int) -> Iterable[Job]:
        for reference in entry.references():
            name = str(reference)
            match reference.section:
                case "streams":
                    yield self._stream(name)
                case "models":
                    yield self._model(name, seed)
                    yield self._stream(str(self.settings.models[name].stream))
                case "experiments":
                    yield self._evaluation(name, seed)
                    yield from [self._table(name)] if stage == "figure" else []
                case _:
                    own = self.settings.datasets.get(name)
                    values = own.model_dump(mode="json") if own else {}
                    yield self._share(Job("download", name, None, self.variant, values, []))

    def _share(self, job: Job) -> Job:
        return self._shared.setdefault(job.key, job)

"""Which MLflow run stands for which job, and when it opens and closes."""

import uuid
from dataclasses import dataclass
from pathlib import Path

from mlflow.entities import ViewType

from gatedrbm.backend.files import write_whole
from gatedrbm.pipeline import layout
from gatedrbm.pipeline.records import Record
from gatedrbm.tracking.contents import Contents
from gatedrbm.tracking.store import Store

STAGES = {"train": "train", "evaluate": "evaluate", "report": "summary"}


@dataclass
class Run:
    """What the store holds of a run, remembered so that it need not be asked again."""

    id: str
    status: str
    tags: dict[str, str]
    is_deleted: bool = False


class Mirror:
    """A job's attempts share a run for as long as its settings, code and inputs stay the same.

    A finished run is never reopened, so a rerun cannot overwrite an earlier result.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.client, self.experiment = Store(folder.parent).open()
        # Names this folder wherever it moves, apart from any other of the same name.
        token = folder / layout.STATE / "token"
        if not token.exists():
            write_whole(token, uuid.uuid4().hex)
        self.token = token.read_text()
        self.runs = self._stored_runs()

    def update(self, records: list[Record]) -> list[str]:
        """Bring the store into line with the latest attempts, and return all run ids."""
        for record in records:
            if record.stage in STAGES:
                self._mirror(record)
            elif record.stage == "figure" and self._has_files(record):
                self._attach(record)
        live = {_identity(record) for record in records if record.state == "running"}
        for identity, run in self.runs.items():
            if run.status == "RUNNING" and identity not in live and not run.is_deleted:
                self._set_status(run, "KILLED")
        return [run.id for run in self.runs.values()]

    def _mirror(self, record: Record) -> None:
        is_finished = record.state == "finished"
        if (is_finished and not self._has_files(record)) or (
            record.stage == "report" and not is_finished
        ):
            return
        run = self.runs.get(_identity(record))
        if run and run.status == "FINISHED":
            if not is_finished or run.tags["digest"] == record.digest:
                return
            if record.stage != "report":  # a timed job, which gives another result every time
                run = None
            elif len(record.needs) < int(run.tags["n_results"]):
                return
        if run and (
            run.is_deleted or (run.status == record.state.upper() != "RUNNING" and not is_finished)
        ):
            return
        run = run or self._create(record)
        contents = Contents(self.client, self.experiment, run.id, self.folder, record)
        if "described" not in run.tags:
            contents.describe([used.tags for used in self._used_by(record)])
            self._tag(run, described="yes")
        self._tag(run, **contents.progress(int(run.tags.get("logged_step", -1))))
        if is_finished:
            self._tag(run, **contents.results(), digest=record.digest)
        if record.error or "error" in run.tags:
            self._tag(run, error=record.error)
        ended = round(1000 * (record.started + record.seconds))
        self._set_status(run, record.state.upper(), ended)

    def _create(self, record: Record) -> Run:
        run_name = f"{self.folder.name}/{record.variant.removeprefix('variants/')}".rstrip("/")
        stage, seed = STAGES[record.stage], "" if record.seed is None else str(record.seed)
        subject = "" if stage == "summary" else f" {record.name}" + (seed and f" seed{seed}")
        tags = {
            "run_name": run_name,
            "stage": stage,
            "model": record.name if stage == "train" else record.settings.get("model", ""),
            "seed": seed,
            "device": record.device.partition(" ")[0],
            "commit": record.commit,
            "mlflow.source.git.commit": record.commit,
            "mlflow.source.name": "gatedrbm",
            "folder": self.token,
            "job": _identity(record),
        }
        tags = {key: value for key, value in tags.items() if value}
        started, name = round(1000 * record.started), f"{run_name}: {stage}{subject}"
        created = self.client.create_run(self.experiment, started, tags, name)
        self.runs[tags["job"]] = Run(created.info.run_id, "RUNNING", tags)
        return self.runs[tags["job"]]

    def _attach(self, figure: Record) -> None:
        """Put a figure with the runs whose results it shows."""
        for run in self._used_by(figure):
            if run.tags.get(f"figure.{figure.name}") != figure.digest:
                self.client.log_artifact(
                    run.id, str(self.folder / figure.outputs["png"]), "figures"
                )
                self._tag(run, **{f"figure.{figure.name}": figure.digest})

    def _used_by(self, record: Record) -> list[Run]:
        runs = (self.runs.get(f"{need}@{key}") for need, key in record.needs.items())
        return [run for run in runs if run and not run.is_deleted]

    def _has_files(self, record: Record) -> bool:
        """A later run may have claimed them."""
        receipt = Record.read(self.folder / layout.receipt(record.id))
        paths = (self.folder / path for path in record.outputs.values())
        return bool(receipt and receipt.started == record.started and all(map(Path.exists, paths)))

    def _tag(self, run: Run, **tags: str) -> None:
        for key, value in tags.items():
            if run.tags.get(key) != value:
                self.client.set_tag(run.id, key, value)
                run.tags[key] = value

    def _set_status(self, run: Run, status: str, ended: int | None = None) -> None:
        if status == "RUNNING" != run.status:
            self.client.update_run(run.id, status)
        elif status != run.status:
            self.client.set_terminated(run.id, status, ended)
        run.status = status

    def _stored_runs(self) -> dict[str, Run]:
        runs, page = {}, None
        while page is None or page.token:
            page = self.client.search_runs(
                [self.experiment],
                f"tags.folder = '{self.token}'",
                ViewType.ALL,
                order_by=["attributes.start_time ASC"],
                page_token=page and page.token,
            )
            for run in page:
                is_deleted = run.info.lifecycle_stage == "deleted"
                tags = dict(run.data.tags)
                runs[tags["job"]] = Run(run.info.run_id, run.info.status, tags, is_deleted)
        return runs


def _identity(record: Record) -> str:
    # A summary is filled in as the results of one plan come in.
    return f"{record.id}@{record.settings['plan'] if record.stage == 'report' else record.key}"

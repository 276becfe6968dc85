"""What goes into an MLflow run."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import (
    Dataset,
    DatasetInput,
    LoggedModelInput,
    LoggedModelOutput,
    Metric,
    Param,
)

from gatedrbm.artefacts.rows import read_rows, summaries
from gatedrbm.pipeline import layout
from gatedrbm.pipeline.records import Record
from gatedrbm.settings.loading import flatten
from gatedrbm.tracking import pyfunc

# Enough for any real setting, and within what MLflow takes.
LONGEST_PARAMETER = 6000


@dataclass
class Contents:
    """Each method may be repeated after a kill. Those that return tags return what to remember."""

    client: MlflowClient
    experiment: str
    run_id: str
    folder: Path
    record: Record

    def describe(self, used: list[dict[str, str]]) -> None:
        """Parameters and inputs. `used` holds the tags of the runs that this one builds on."""
        record, datasets = self.record, []
        if record.stage == "report":
            config = record.settings["config"]
            settings = {key: config[key] for key in config.keys() - {"claims", "figures"}}
        else:
            settings = dict(record.settings)
            for need, key in record.needs.items():
                source = Record.read(self.folder / layout.receipt(need))
                if source and source.stage in ("download", "stream", "evaluate"):
                    datasets.append(_dataset(source, key))
                if source and (record.stage, source.stage) in (
                    ("train", "stream"),
                    ("evaluate", "train"),
                ):
                    settings[f"{source.stage}.{source.name}"] = source.settings
            models = [LoggedModelInput(tags["model_id"]) for tags in used if "model_id" in tags]
            self.client.log_inputs(self.run_id, datasets, models)
        parameters = [Param(k, str(v)[:LONGEST_PARAMETER]) for k, v in flatten(settings).items()]
        self.client.log_batch(self.run_id, params=parameters)

    def progress(self, logged_step: int) -> dict[str, str]:
        """The curves and the pictures of filters, after `logged_step`."""
        rows = [row for row in self.record.history if row["step"] > logged_step]
        self._log_metrics(
            [(k, row[k], int(row["step"])) for row in rows for k in row if k != "step"]
        )
        pictures = self.folder / layout.scratch(self.record.id) / self.record.key
        for path in sorted(pictures.glob("filters_*.png")) if rows else ():
            if int(path.stem.removeprefix("filters_")) > logged_step:
                self.client.log_artifact(self.run_id, str(path), "filters")
        return {"logged_step": str(rows[-1]["step"])} if rows else {}

    def results(self) -> dict[str, str]:
        record = self.record
        if record.stage == "report":
            return self._summary()
        self._log_metrics(
            [(k, v, 0) for k, v in (record.metrics | {"seconds": record.seconds}).items()]
        )
        if record.stage == "train":
            return {"model_id": self._log_model()}
        table = self.folder / record.outputs["table"]
        rows = summaries(read_rows(table))
        self._log_metrics([(f"{r['measure']}.{r['method']}", float(r["value"]), 0) for r in rows])
        self.client.log_artifact(self.run_id, str(table))
        return {}

    def _summary(self) -> dict[str, str]:
        record = self.record
        scorecard = record.inputs[f"scorecard/{record.name}"]
        rows = json.loads((self.folder / scorecard["details"]).read_bytes())
        self._log_metrics([(row["id"], row["measured"], 0) for row in rows if row["n_seeds"]])
        for path in scorecard["table"], record.outputs["page"], f"{record.variant}config.yaml":
            self.client.log_artifact(self.run_id, str(self.folder / path))
        for role, files in record.inputs.items():
            if role.startswith("figure/"):
                self.client.log_artifact(self.run_id, str(self.folder / files["png"]), "figures")
        return {"n_results": str(len(record.needs))}

    def _log_model(self) -> str:
        client, where = self.client, f"source_run_id = '{self.run_id}'"
        for half_made in client.search_logged_models([self.experiment], where):
            client.delete_logged_model(half_made.model_id)
        model = client.create_logged_model(
            self.experiment, "model", self.run_id, tags={"model": self.record.name}
        )
        with TemporaryDirectory() as scratch:
            pyfunc.save(self.folder / self.record.outputs["model"], Path(scratch, "model"))
            client.log_model_artifacts(model.model_id, str(Path(scratch, "model")))
        client.finalize_logged_model(model.model_id, "READY")
        client.log_outputs(self.run_id, [LoggedModelOutput(model.model_id, 0)])
        return str(model.model_id)

    def _log_metrics(self, points: list[tuple[str, Any, int]]) -> None:
        now = round(1000 * (self.record.started + self.record.seconds))
        if points:
            self.client.log_batch(self.run_id, [Metric(k, v, now, step) for k, v, step in points])


def _dataset(source: Record, key: str) -> DatasetInput:
    path = json.dumps({"uri": next(iter(source.outputs.values()))})
    return DatasetInput(Dataset(source.name, key, "local", path), [])

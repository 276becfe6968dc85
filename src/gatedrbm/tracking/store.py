"""Finding, creating and repairing the MLflow store."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock
lazy import psutil
lazy from mlflow import MlflowClient
lazy from mlflow.store.db.utils import _initialize_tables
lazy from sqlalchemy import create_engine

from gatedrbm.backend.files import replacing

EXPERIMENT = "gatedrbm"
# Where the embedded store keeps absolute paths, which a move of the folder would break.
LOCATIONS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
}


class Store:
    """The store that MLFLOW_TRACKING_URI names, or else the one embedded in `out`."""

    def __init__(self, out: Path) -> None:
        self.database, self.artifacts = out / "mlflow.db", (out / "mlartifacts").as_uri()
        self.is_embedded = not os.environ.get("MLFLOW_TRACKING_URI")
        self.uri = os.environ.get("MLFLOW_TRACKING_URI") or _uri(self.database)

    def open(self) -> tuple[MlflowClient, str]:
        """A client, and the id of the experiment."""
        # Two processes that create one store, or one experiment, break each other.
        with FileLock(self.database.with_name(".mlflow.lock")):
            if self.is_embedded:
                self._create_or_relocate()
            client = MlflowClient(self.uri)
            experiment = client.get_experiment_by_name(EXPERIMENT)
            if experiment is None:
                # Only a server can be left to choose where artefacts go.
                location = None if self.uri.startswith("http") else self.artifacts
                kind = {"mlflow.experimentKind": "custom_model_development"}
                return client, client.create_experiment(EXPERIMENT, location, kind)
            if experiment.lifecycle_stage == "deleted":
                client.restore_experiment(experiment.experiment_id)
            return client, experiment.experiment_id

    def holds(self, run_ids: list[str]) -> bool:
        """Whether the embedded store is in order and has these runs, without importing MLflow."""
        if not self.is_embedded or not self.database.exists():
            return False
        query = """SELECT run_uuid FROM runs JOIN experiments AS e USING (experiment_id)
            WHERE e.lifecycle_stage = 'active' AND e.artifact_location = ?"""
        try:
            with closing(sqlite3.connect(self.database, timeout=20)) as connection:
                found = connection.execute(query, [self.artifacts]).fetchall()
        except sqlite3.Error:
            return False
        return set(run_ids) <= {run_id for (run_id,) in found}

    def serve(self, port: int) -> subprocess.Popen[bytes]:
        """Start MLflow's UI, on loopback only."""
        command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", self.uri]
        command += ["--no-serve-artifacts", "--default-artifact-root", self.artifacts]
        command += ["--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
        with self.database.with_name("mlflow-ui.log").open("wb") as log:
            return subprocess.Popen(command, stdout=log, stderr=log, cwd=self.database.parent)

    @staticmethod
    def stop(server: subprocess.Popen[bytes]) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in psutil.Process(server.pid).children(recursive=True):
                process.terminate()
        server.terminate()

    def _create_or_relocate(self) -> None:
        if not self.database.exists():
            with replacing(self.database) as draft:  # so that a kill leaves no half-made store
                engine = create_engine(_uri(draft))
                _initialize_tables(engine)
                engine.dispose()
        with closing(sqlite3.connect(self.database, timeout=20)) as connection, connection:
            query = "SELECT artifact_location FROM experiments WHERE name = ?"
            for (old,) in connection.execute(query, [EXPERIMENT]).fetchall():
                for table, column in LOCATIONS.items() if old != self.artifacts else ():
                    connection.execute(
                        f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                        f"WHERE instr({column}, :old) = 1",
                        {"old": old, "new": self.artifacts},
                    )


def _uri(database: Path) -> str:
    return "sqlite:///" + quote(str(database))

"""Running gatedrbm as users do, in a folder of its own, on settings that take seconds."""

import csv
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from gatedrbm.pipeline import layout
from gatedrbm.pipeline.records import statuses
from gatedrbm.tracking.store import Store

ROOT = Path(__file__).parents[1]
TINY = """
models.faces: { n_factors: 12, n_mappings: 6, n_steps: 60 }
models.shift: { n_factors: 12, n_mappings: 6, n_steps: 60 }
experiments.filters.models: [shift]
experiments.faces.search_step: 45
"""


@dataclass
class Project:
    root: Path
    environment: dict = field(default_factory=dict)
    checkout: Path = ROOT

    def __post_init__(self):
        (self.root / "tiny.yaml").write_text(TINY)

    @property
    def folder(self):
        return self.root / "results/quick"

    def start(self, *arguments, module="gatedrbm", **options):
        environment = os.environ | {"PYTHONPATH": str(self.checkout / "src")} | self.environment
        return subprocess.Popen(
            [sys.executable, "-m", module, *map(str, arguments)],
            cwd=self.root,
            env=environment,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options,
        )

    def run(self, *arguments, status=0, **options):
        """What the command printed. It must end with `status`, and show no traceback."""
        process = self.start(*arguments, **options)
        said = process.communicate(timeout=400)[0]
        assert process.returncode == status, said
        assert "Traceback" not in said, said
        return said

    def tiny(self, *arguments, command="reproduce"):
        return command, "--preset", "quick", "--config", "tiny.yaml", *arguments

    def reproduce(self, *arguments, **options):
        return self.run(*self.tiny(*arguments), **options)

    def snakemake(self, *arguments):
        snakefile = self.checkout / "Snakefile"
        settings = "--configfile", "tiny.yaml", "--config", "preset=quick"
        return self.run(*arguments, "-c2", "-s", snakefile, *settings, module="snakemake")

    def started(self):
        """When each job last started, and so which ones a command ran."""
        return {record.id: record.started for record in statuses(self.folder)}

    def scorecard(self, folder=None):
        with ((folder or self.folder) / "scorecard.csv").open() as file:
            return {row["id"]: row for row in csv.DictReader(file)}

    def results(self):
        """The bytes of every model and table."""
        paths = [*self.folder.glob("models/*/*/*"), *self.folder.glob("metrics/*.csv")]
        return {path.relative_to(self.folder): path.read_bytes() for path in paths}

    def client(self):
        from mlflow import MlflowClient

        uri = self.environment.get("MLFLOW_TRACKING_URI")
        return MlflowClient(uri or Store(self.root / "results").uri)

    def runs(self, **tags):
        client = self.client()
        runs = client.search_runs([client.get_experiment_by_name("gatedrbm").experiment_id])
        return [run for run in runs if tags.items() <= run.data.tags.items()]

    def checkpoints(self):
        return list(self.folder.glob(f"{layout.scratch('train')}/**/checkpoint.safetensors"))


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0

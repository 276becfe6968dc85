"""The process that keeps MLflow up to date while jobs run. Its troubles never stop them."""

import json
import subprocess
import sys
from pathlib import Path

from gatedrbm.backend.files import write_whole
from gatedrbm.pipeline import layout
from gatedrbm.pipeline.fingerprint import digest
from gatedrbm.pipeline.records import Record, is_held, statuses
from gatedrbm.tracking.store import Store

MIRRORED = f"{layout.STATE}/mirrored.json"
LOCK = f"{layout.STATE}/mirror.lock"
LOG = layout.log("mlflow")


def start(folder: Path) -> subprocess.Popen[bytes]:
    """It follows until its standard input closes. In a session of its own, it outlives a killed
    run for long enough to mark that run's jobs as killed."""
    (folder / LOG).parent.mkdir(parents=True, exist_ok=True)
    with (folder / LOG).open("wb") as log:
        command = [sys.executable, "-m", "gatedrbm.tracking", str(folder)]
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True
        )


def stop(follower: subprocess.Popen[bytes]) -> None:
    follower.communicate()
    if follower.returncode:
        print(
            f"MLflow is behind, and the next call will catch up. The cause is in {LOG}.",
            file=sys.stderr,
        )


def catch_up(folder: Path) -> None:
    records = statuses(folder)
    if records and not (
        is_mirrored(folder, records) and Store(folder.parent).holds(_noted(folder)[1])
    ):
        stop(start(folder))


def is_following(folder: Path) -> bool:
    return is_held(folder / LOCK)


def is_mirrored(folder: Path, records: list[Record]) -> bool:
    return _noted(folder)[0] == _state(folder, records)


def note_mirrored(folder: Path, records: list[Record], run_ids: list[str]) -> None:
    write_whole(folder / MIRRORED, json.dumps([_state(folder, records), run_ids]))


def _noted(folder: Path) -> tuple[str, list[str]]:
    path = folder / MIRRORED
    return tuple(json.loads(path.read_bytes())) if path.exists() else ("", [])


def _state(folder: Path, records: list[Record]) -> str:
    attempts = [(job.id, job.key, job.state, job.started, len(job.history)) for job in records]
    return digest([Store(folder.parent).uri, attempts])

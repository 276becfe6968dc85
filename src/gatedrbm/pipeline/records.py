"""What is written down about a job. Progress, reruns, the report and MLflow all read this."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

lazy from filelock import FileLock, Timeout

from gatedrbm.backend.files import write_whole
from gatedrbm.pipeline import layout

type State = Literal["waiting", "running", "finished", "failed", "killed"]


@dataclass(kw_only=True)
class Record:
    id: str
    stage: str
    name: str
    seed: int | None
    variant: str
    key: str  # a hash of the settings, the code and the keys of the jobs it needs
    settings: dict[str, Any]
    code: dict[str, str]
    needs: dict[str, str]  # id: key
    inputs: dict[str, dict[str, str]]  # "stage/name": output files
    outputs: dict[str, str]
    commit: str = ""

    state: State = "waiting"
    device: str = ""
    started: float = 0
    seconds: float = 0
    progress: float = 0
    history: list[dict[str, float]] = field(default_factory=list)
    metrics: dict[str, float] = field(default_factory=dict)
    digest: str = ""  # of the first output
    error: str = ""

    @classmethod
    def read(cls, path: str | Path) -> Self | None:
        try:
            return cls(**json.loads(Path(path).read_bytes()))
        except FileNotFoundError, ValueError, TypeError:
            return None

    def write(self, path: str | Path) -> None:
        write_whole(path, json.dumps(vars(self)))


def statuses(folder: Path) -> list[Record]:
    """The latest attempt at each job. One that claims to run but holds no lock was killed."""
    records = []
    for path in (folder / layout.STATE / "status").rglob("[!.]*.json"):
        record = Record.read(path)
        if record and record.state == "running" and not is_held(folder / layout.lock(record.id)):
            # It may have ended in the meantime, or been killed with its work already done.
            receipt, record = Record.read(folder / layout.receipt(record.id)), Record.read(path)
            if record and record.state == "running":
                record.state = "killed"
                record = receipt if receipt and receipt.started == record.started else record
        records += [record] if record else []
    return sorted(records, key=lambda record: record.started)


def is_held(lock: Path) -> bool:
    try:
        with FileLock(lock, blocking=False):
            return False
    except Timeout:
        return True

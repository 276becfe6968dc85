"""Tables as CSV, without pandas, whose import would take longer than most jobs that need this."""

import csv
import io
from pathlib import Path
from typing import Any

from gatedrbm.backend.files import write_whole

SUMMARY_COLUMNS = {"seed", "measure", "method", "value", "low", "high"}


def write_rows(path: str | Path, rows: list[dict[str, Any]]) -> None:
    text = io.StringIO()
    columns = dict.fromkeys(key for row in rows for key in row)
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({k: f"{v:.6g}" if isinstance(v, float) else v for k, v in row.items()})
    write_whole(path, text.getvalue())


def read_rows(path: str | Path) -> list[dict[str, str]]:
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def summaries(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """The rows that lie on no curve."""
    return [row for row in rows if not any(row[key] for key in row.keys() - SUMMARY_COLUMNS)]

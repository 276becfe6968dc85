"""What the terminal shows. Users' text is never read as markup."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gatedrbm.report.numbers import aim, answer, number, span
lazy from gatedrbm.pipeline.jobs import Job

console = Console(markup=False, highlight=False, emoji=False)
if not console.is_terminal:
    console.width = 200

COLOURS = {"reproduced": "green", "exceeded": "blue", "not reproduced": "red", "no gain": "yellow"}
_errors: list[str] = []


def say(text: str) -> None:
    console.print(text, soft_wrap=True)


def error(text: str) -> None:
    """Kept until `errors_last`, so that a long table does not push it off the screen."""
    _errors.append(text)


def errors_last() -> None:
    while _errors:
        Console(stderr=True).print(Text(f"Error: {_errors.pop(0)}", "red"), soft_wrap=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
    shown = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in headings:
        shown.add_column(Text(heading), overflow="fold")
    for row in rows:
        shown.add_row(*row)
    console.print(shown)


def read_scorecard(folder: Path) -> dict[str, dict[str, Any]]:
    return {row["id"]: row for row in json.loads((folder / "scorecard.json").read_bytes())}


def scorecard(folder: Path) -> None:
    rows = read_scorecard(folder).values()
    cells = [
        [
            row["id"],
            aim(row),
            number(row["measured"]),
            span(row),
            number(row["baseline"]),
            Text(row["verdict"], COLOURS.get(row["verdict"], "")),
        ]
        for row in rows
        if row["verdict"] != "not run"
    ]
    if cells:
        table(["claim", "paper", "measured", "95% interval", "baseline", "verdict"], cells)
    for row in rows:
        if row["question"] and row["n_seeds"]:
            say(answer(row))
    tally = Counter(row["verdict"] for row in rows)
    say(", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()) + ".")
    if "not comparable" in tally:
        say("This is not the paper's data, so these numbers say nothing about the paper.")


def reasons(due: dict[Job, str]) -> None:
    for job, reason in due.items():
        say(f"{job.id:40} {reason}")
    say(f"{len(due)} jobs would run." if due else "Everything is up to date.")

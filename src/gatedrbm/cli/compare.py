"""`gatedrbm compare`: named runs side by side."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from gatedrbm.cli import display
from gatedrbm.report.numbers import number, span
from gatedrbm.settings.loading import flatten, read
from gatedrbm.settings.sections import suggestion


def run(options: Namespace) -> int:
    if len(options.names) < 2:
        raise ValueError("Name at least two runs, like `gatedrbm compare default paper`.")
    folders = [_folder(options.out, name) for name in options.names]
    settings = [flatten(read(folder / "config.yaml")) for folder in folders]
    keys = dict.fromkeys(key for values in settings for key in values)
    rows = [
        [key, *("-" if values.get(key) is None else str(values[key]) for values in settings)]
        for key in keys
    ]
    if differing := [row for row in rows if len(set(row[1:])) > 1]:
        display.table(["setting", *options.names], differing)
    else:
        display.say("The settings are the same.")

    scorecards = [display.read_scorecard(folder) for folder in folders]
    measured = (name for rows in scorecards for name, row in rows.items() if row["n_seeds"])
    display.table(
        ["claim", *options.names],
        [
            [name, *(cell(rows.get(name)) for rows in scorecards)]
            for name in dict.fromkeys(measured)
        ],
    )
    return 0


def cell(row: dict[str, Any] | None) -> str:
    if not row or not row["n_seeds"]:
        return "not run"
    return number(row["measured"]) + (f" ({span(row)})" if span(row) else "")


def _folder(out: Path, name: str) -> Path:
    cards = [*out.glob("*/scorecard.json"), *out.glob("*/variants/*/scorecard.json")]
    known = {str(card.parent.relative_to(out)): card.parent for card in cards}
    if (name := name.rstrip("/")) not in known:
        hint = suggestion(name, known) if known else "Run `gatedrbm reproduce` first."
        raise ValueError(f"There is no run {name!r} in {out}. {hint}")
    return known[name]

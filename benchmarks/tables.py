"""The results as CSV, as Markdown and, where matplotlib is installed, as a plot."""

import csv
from importlib import import_module
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

type Row = dict[str, Any]


def duration(seconds: float) -> str:
    unit, scale = next(
        ((u, s) for u, s in (("s", 1), ("ms", 1e3)) if seconds * s >= 1), ("µs", 1e6)
    )
    return f"{seconds * scale:.3g} {unit}"


def line(row: Row) -> str:
    spread = f"({duration(row['low'])} to {duration(row['high'])})"
    names = f"{row['on']:8}{row['case']:54}{row['contestant']:24}"
    return f"{names}{duration(row['seconds']):9}{spread:22}{row['note']}"


def write(rows: list[Row], folder: Path) -> None:
    """Suites that were not run keep their earlier rows."""
    folder.mkdir(parents=True, exist_ok=True)
    path, fresh = folder / "benchmark.csv", {(r["suite"], r["on"], r["case"]) for r in rows}
    earlier = list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []
    rows = [r for r in earlier if (r["suite"], r["on"], r["case"]) not in fresh] + rows
    rows = [r | {k: float(f"{float(r[k]):.4g}") for k in ("seconds", "low", "high")} for r in rows]
    rows.sort(key=lambda row: (row["suite"], row["on"]))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)

    text = [
        "# Benchmark",
        "",
        "Medians, with the range of the repeats. A ratio above 1 is slower than gatedrbm.",
    ]
    for suite, own in groupby(rows, lambda row: row["suite"]):
        text += [
            "",
            f"## {suite}",
            "",
            "| on | case | contestant | time | range | ratio | note |",
            "|" + " --- |" * 7,
        ]
        for r in _with_ratios(list(own)):
            spread = f"{duration(r['low'])} to {duration(r['high'])}"
            cells = (
                r["on"],
                r["case"],
                r["contestant"],
                duration(r["seconds"]),
                spread,
                f"{r['ratio']:.2f}",
                r["note"],
            )
            text.append("| " + " | ".join(cells) + " |")
    (folder / "benchmark.md").write_text("\n".join(text) + "\n")
    if find_spec("matplotlib") and (updates := [r for r in rows if r["suite"] == "updates"]):
        _plot(_with_ratios(updates), folder / "benchmark.png")


def _with_ratios(rows: list[Row]) -> list[Row]:
    """Against the first contestant of each case."""
    first: dict[tuple[str, str], float] = {}
    return [
        r | {"ratio": r["seconds"] / first.setdefault((r["on"], r["case"]), r["seconds"])}
        for r in rows
    ]


def _plot(rows: list[Row], path: Path) -> None:
    places = list(dict.fromkeys(row["on"] for row in rows))
    page = import_module("matplotlib.figure").Figure(figsize=(9, 4.2), layout="constrained")
    panels = page.subplots(1, len(places), sharey=True, sharex=True, squeeze=False)[0]
    colours = "#0072B2", "#E69F00", "#009E73", "#8A8A8A"
    for axes, place in zip(panels, places, strict=True):
        own = [row for row in rows if row["on"] == place and row["contestant"] != "gatedrbm"]
        for name, colour, marker in zip(
            dict.fromkeys(r["contestant"] for r in own), colours, "os^|", strict=False
        ):
            mine = [row for row in own if row["contestant"] == name]
            reach = [
                [abs(r[end] / r["seconds"] - 1) * r["ratio"] for r in mine]
                for end in ("low", "high")
            ]
            axes.errorbar(
                [r["ratio"] for r in mine],
                [r["case"] for r in mine],
                xerr=reach,
                fmt=marker,
                c=colour,
                label=name,
            )
        axes.axvline(1, color="black", linewidth=1)
        axes.axvline(2, color="grey", linestyle=":")
        axes.set(title=place, xlabel="time an update, over gatedrbm's", xlim=(0, 5))
    panels[0].invert_yaxis()
    page.legend(
        *panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False
    )
    page.savefig(path, dpi=120)

"""The report: one HTML page that needs no other file."""

import base64
from collections import Counter
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from gatedrbm.report import numbers
from gatedrbm.report.scorecard import Tables, estimate

# Learned and hand-built distances, in the order of the columns that set them side by side.
METHODS = {
    "euclidean": "Euclidean",
    "blurred": "blurred",
    "search": "blur and search",
    "tangent": "tangent distance",
    "untrained": "untrained",
    "model": "learned metric",
}
SHORTLIST_ROWS = "neighbours_kept/shortlist", "answers_changed/shortlist"


def render(**values: Any) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "number": numbers.number,
        "span": numbers.span,
        "aim": numbers.aim,
        "answer": numbers.answer,
    }
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text("utf-8"))
    tally = Counter(row["verdict"] for row in values["scorecard"])
    return template.render(**values, tally=tally.most_common(), methods=METHODS)


def embedded(png: str | Path) -> str:
    return "data:image/png;base64," + base64.b64encode(Path(png).read_bytes()).decode()


def comparisons(experiments: dict[str, Any], tables: Tables) -> list[dict[str, Any]]:
    """The test error and k of each distance, for every experiment that scores a learned one."""
    rows = []
    for name, settings in experiments.items():
        if estimate(tables, f"{name}/error/euclidean") and "model" in settings:
            cells = {}
            for method in [*METHODS, *settings.get("also", [])]:
                error, k = (estimate(tables, f"{name}/{m}/{method}", True) for m in ("error", "k"))
                if error and k:
                    cells[method] = {"error": error.mean, "k": sorted(set(map(int, k.values)))}
            shortlist = [estimate(tables, f"{name}/{row}") for row in SHORTLIST_ROWS]
            rows.append(
                {"name": name, "settings": settings, "cells": cells, "shortlist": shortlist}
            )
    return rows

"""A sweep's results against its first setting: a panel a claim, and lines for other settings."""

import math
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from gatedrbm.figures.tools.style import GREY, STYLE, WIDTH


@matplotlib.rc_context(STYLE | {"text.parse_math": False})
def save(rows: list[dict[str, Any]], keys: list[str], path: Path) -> None:
    table = pd.DataFrame(rows)
    table["setting"] = [str(row[keys[0]]) for row in rows]
    table["rest"] = [
        ", ".join(f"{key}={row[key]}" for key in keys[1:]) or "measured" for row in rows
    ]
    claims = table.groupby("id", sort=False)
    n_rows, n_columns = math.ceil(claims.ngroups / 3), min(3, claims.ngroups)
    page = Figure(figsize=(max(6, WIDTH * n_columns / 3), 1 + 2.6 * n_rows))
    for place, (claim, own) in enumerate(claims, start=1):
        axes = page.add_subplot(n_rows, n_columns, place)
        for label, line in own.groupby("rest", sort=False):
            reach = abs(line[["low", "high"]].to_numpy().T - line["measured"].to_numpy())
            axes.errorbar(
                line["setting"], line["measured"], reach, marker="o", capsize=3, label=label
            )
        axes.plot(own["setting"], own["baseline"], "_", color=GREY, markersize=16, label="baseline")
        axes.set(title=claim, xlabel=keys[0], ylabel=own["unit"].iloc[0])
        axes.margins(x=0.15)
    page.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    page.savefig(path)

"""Numbers as readers see them, in the report and in the terminal."""

import math
from typing import Any


def number(value: float | None) -> str:
    if value is None:
        return ""
    if not math.isfinite(value):
        return "never"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:.3g}".replace("1e+03", "1,000")


def span(row: dict[str, Any]) -> str:
    """A row's interval, if it has one."""
    low, high = number(row["low"]), number(row["high"])
    return "" if low == high else f"{low} to {high}"


def aim(row: dict[str, Any]) -> str:
    """The paper's number, or else the threshold to which its words are held."""
    if row["paper"] is None and row["threshold"] is not None:
        return f"({'≥' if row['better'] == 'higher' else '≤'} {number(row['threshold'])})"
    return number(row["paper"])


def answer(row: dict[str, Any]) -> str:
    """One of the paper's open questions, answered in a sentence from its row."""
    word = {"exceeded": "Yes", "no gain": "No"}.get(row["verdict"], "Not on this data")
    if word == "No" and row["threshold"] is None:
        is_ahead = (row["measured"] - row["baseline"]) * (
            1 if row["better"] == "higher" else -1
        ) > 0
        word = "Not clearly" if is_ahead else word
    measured = number(row["measured"]) + (f" ({span(row)})" if span(row) else "")
    return (
        f"{row['question']} {word}: {measured} against {number(row['baseline'])} ({row['unit']})."
    )

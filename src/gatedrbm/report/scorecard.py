"""Verdicts, computed from the measured tables by the rules that config/claims.yaml sets out."""

import math
from dataclasses import dataclass
from typing import Any

from gatedrbm.artefacts.rows import summaries
from gatedrbm.backend.intervals import interval
from gatedrbm.settings.claims import Claim

COLUMNS = "id", "claim", "paper", "measured", "low", "high", "baseline", "unit", "verdict"
PASSES = "reproduced", "exceeded"

type Tables = dict[str, list[dict[str, str]]]


@dataclass
class Estimate:
    """A value for each seed, and an interval for their mean."""

    values: list[float]
    mean: float
    low: float
    high: float


def estimate(tables: Tables, row: str, percentage: bool = False) -> Estimate | None:
    """The interval covers both the spread over seeds and, if the rows give one, that of the
    finite test set, which every seed shares."""
    experiment, measure, method = row.split("/")
    rows = summaries(tables.get(experiment, []))
    rows = [row for row in rows if (row["measure"], row["method"]) == (measure, method)]
    if not rows:
        return None
    values = [float(row["value"]) for row in rows]
    mean, low, high = interval(values)
    if rows[0].get("low"):
        own_low, own_high = (interval([float(r[end]) for r in rows])[0] for end in ("low", "high"))
        low, high = min(low, own_low), max(high, own_high)
    return Estimate(values, mean, *((max(low, 0), min(high, 100)) if percentage else (low, high)))


def scorecard(claims: dict[str, Claim], tables: Tables, comparable: bool) -> list[dict[str, Any]]:
    """A row a claim. `untrained` is the verdict that the model would have had before training."""
    rows = {name: _row(name, claim, tables) for name, claim in claims.items()}
    for name, claim in claims.items():
        row = rows[name]
        for column in "verdict", "untrained":
            required = rows[claim.requires][column] if claim.requires else PASSES[0]
            if row[column] in PASSES and required not in (*PASSES, None):
                row[column] = "not run" if required == "not run" else _failure(claim)
        if not comparable and row["verdict"] != "not run":
            row["verdict"] = "not comparable"
    return list(rows.values())


def _row(name: str, claim: Claim, tables: Tables) -> dict[str, Any]:
    row = dict.fromkeys(COLUMNS) | claim.model_dump(
        include={"claim", "paper", "unit", "section", "threshold", "better", "question"}
    )
    row |= {"id": name, "verdict": "not run", "untrained": None, "n_seeds": 0}
    measured = _measured(claim, tables, claim.measured)
    baseline = (
        estimate(tables, claim.baseline)
        if isinstance(claim.baseline, str)
        else Estimate([claim.baseline], *[claim.baseline] * 3)
    )
    if measured is None or baseline is None:
        return row
    control_row = claim.measured.rpartition("/")[0] + "/untrained"
    if claim.measured.endswith("/model") and (control := _measured(claim, tables, control_row)):
        # It could not beat itself, and must fail for a better reason than that.
        row["untrained"] = verdict(
            claim, control, None if claim.baseline == control_row else baseline
        )
    return row | {
        "measured": measured.mean,
        "low": measured.low,
        "high": measured.high,
        "baseline": baseline.mean,
        "n_seeds": len(measured.values),
        "verdict": verdict(claim, measured, baseline),
    }


def _measured(claim: Claim, tables: Tables, row: str) -> Estimate | None:
    found = estimate(tables, row, claim.unit.startswith("%"))
    if found and claim.worst_seed:
        low, high = min(found.values), max(found.values)
        return Estimate(found.values, low if claim.better == "higher" else high, low, high)
    return found


def verdict(claim: Claim, measured: Estimate, baseline: Estimate | None) -> str:
    sign = 1 if claim.better == "higher" else -1
    if not math.isfinite(measured.mean):
        return _failure(claim)
    if claim.beats_baseline and baseline and not _beats(measured, baseline, sign):
        return _failure(claim)
    if claim.threshold is not None and sign * (measured.mean - claim.threshold) < 0:
        return _failure(claim)
    if not claim.section:
        return "exceeded"
    if claim.paper is None:
        return "reproduced"
    if min(sign * (end - claim.paper) for end in (measured.low, measured.high)) > claim.margin:
        return "exceeded"
    return (
        "reproduced" if sign * (measured.mean - claim.paper) >= -claim.margin else _failure(claim)
    )


def _beats(measured: Estimate, baseline: Estimate, sign: int) -> bool:
    """Whether the 95% interval of the gain, paired by seed, lies above zero."""
    is_paired = len(baseline.values) == len(measured.values)
    others = baseline.values if is_paired else [baseline.mean] * len(measured.values)
    gains = [sign * (ours - theirs) for ours, theirs in zip(measured.values, others, strict=True)]
    return interval(gains)[1] > 0


def _failure(claim: Claim) -> str:
    return "not reproduced" if claim.section else "no gain"

"""`gatedrbm sweep`: every combination of some settings, in one DAG."""

from argparse import Namespace
from typing import Any

from gatedrbm.artefacts.rows import write_rows
from gatedrbm.backend.files import replacing
from gatedrbm.cli import display
from gatedrbm.cli.compare import cell
from gatedrbm.cli.reproduce import bring_up_to_date, request_from
from gatedrbm.pipeline.request import Request
from gatedrbm.settings.loading import parse_value
lazy from gatedrbm.figures.tools import sweep_plot

COLUMNS = "id", "measured", "low", "high", "baseline", "unit", "verdict"


def run(options: Namespace) -> int:
    request = request_from(options, _grid(options.grid))
    selections = [plan.select(options.targets or ["all"]) for plan in request.plans[1:]]
    if len(selections) > 1 and all(jobs == selections[0] for jobs in selections):
        raise ValueError(f"These targets do not use {', '.join(request.grid)}. Name one that does.")
    status = bring_up_to_date(request, options)
    if not options.dry_run:
        _sum_up(request, options.targets or ["all"])
    display.errors_last()
    return status


def _grid(assignments: list[str]) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for assignment in assignments:
        key, _, text = (part.strip() for part in assignment.partition("="))
        if not key or not text or key in grid:
            raise ValueError("Write each key once, like --grid models.faces.n_factors=50,100,200.")
        grid[key] = parse_value(f"[{text}]")
    return grid


def _sum_up(request: Request, targets: list[str]) -> None:
    """The claims of the targets, against the settings."""
    folder = request.folder
    tables = {job.name for job in request.select(targets) if job.stage == "tabulate"}
    claims = request.plans[0].settings.claims
    names = [name for name, claim in claims.items() if claim.measured.partition("/")[0] in tables]
    scorecards = [
        (settings, display.read_scorecard(folder / variant))
        for variant, settings in request.variants.items()
        if (folder / variant / "scorecard.json").exists()
    ]
    rows = [
        settings | {column: card[name][column] for column in COLUMNS}
        for name in names
        for settings, card in scorecards
        if name in card and card[name]["n_seeds"]
    ]
    for path in "sweep.csv", "sweep.png":
        (folder / path).unlink(missing_ok=True)
    if not rows:
        display.say("No claim was measured. Sweep a target that has one, such as faces.")
        return
    keys = list(request.grid)
    display.table(
        ["claim", *keys, "measured (95% interval)", "verdict"],
        [
            [r["id"], *(str(r[k]) for k in keys), cell(r | {"n_seeds": 1}), r["verdict"]]
            for r in rows
        ],
    )
    write_rows(folder / "sweep.csv", rows)
    with replacing(folder / "sweep.png") as draft:
        sweep_plot.save(rows, keys, draft)
    display.say(f"Table and plot: {folder / 'sweep.csv'}, {folder / 'sweep.png'}")

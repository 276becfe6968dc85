"""Redraws docs/dag.svg, and docs/mlflow.png from the last two summary runs of a results folder."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from gatedrbm.pipeline.request import Request
from gatedrbm.tracking.store import Store

DOCS = Path(__file__).parents[1] / "docs"
TARGETS = ["faces", "analogy", "fig2"]
COLOURS = {"download": "#e6e6e6", "stream": "#fcf0cd", "train": "#d2e7f7", "evaluate": "#d3f0e5"}


def draw_dag() -> None:
    """A node stands for all seeds of a job. Edges that others imply are left out."""
    lines: dict[str, None] = {}
    for job in Request().jobs(TARGETS):
        node = f'"{job.stage}\\n{job.name}"'
        lines[f'{node} [fillcolor="{COLOURS.get(job.stage, "#fbdcc6")}"]'] = None
        lines |= {f'"{need.stage}\\n{need.name}" -> {node}': None for need in job.needs}
    style = 'rankdir=LR; node [shape=box, style="rounded,filled", fontname=Helvetica, penwidth=0]'
    graph = "digraph {" + "\n".join([style, *lines]) + "}"
    for command in ["tred"], ["dot", "-Tsvg"]:
        graph = subprocess.check_output(command, input=graph, text=True)
    (DOCS / "dag.svg").write_text(graph)


def photograph_mlflow(out: Path) -> None:
    client, experiment = Store(out).open()
    runs = client.search_runs([experiment], "tags.stage = 'summary'", max_results=2)
    ids = ",".join(f'"{run.info.run_id}"' for run in runs)
    command = [sys.executable, "-m", "gatedrbm", "ui", "--out", str(out), "--port", "5055"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as ui, sync_playwright() as p:
        try:
            address = next(line.split()[-1] for line in ui.stdout or () if "http://" in line)
            browser = p.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1250, "height": 950})
            page.goto(
                f'{address.partition("#")[0]}#/compare-runs?runs=[{ids}]&experiments=["{experiment}"]'
            )
            page.get_by_text("Visualizations").first.click(timeout=60_000)  # folds them away
            page.get_by_role("button", name="Close").last.click()  # the assistant's panel
            page.get_by_role("switch").first.click(force=True)  # only the settings that differ
            page.wait_for_timeout(2000)
            page.screenshot(path=DOCS / "mlflow.png")
        finally:
            ui.terminate()


draw_dag()
photograph_mlflow(Path(sys.argv[1] if sys.argv[1:] else "results").absolute())

"""The wheel, in an empty folder: the whole quick DAG, with no data and no checkout."""

import csv
import subprocess
import sys
import zipfile

import pytest
from harness import ROOT

from gatedrbm.settings.loading import load


@pytest.mark.xdist_group("longest")
def test_the_wheel_runs_every_stage(project, tmp_path_factory):
    project.checkout = built = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", built]
    subprocess.run(command, cwd=ROOT, check=True)
    zipfile.ZipFile(next(built.glob("*.whl"))).extractall(built / "src")
    project.environment["GATEDRBM_DATA_MIRROR"] = str(built / "nowhere")

    project.run("reproduce", "all", "extensions", "--preset", "quick")
    assert str(built) in (project.folder / "logs/snakemake.log").read_text()
    settings, card = load("quick"), project.scorecard()
    assert card.keys() == settings.claims.keys()
    assert {row["verdict"] for row in card.values()} == {"not comparable"}
    assert float(card["filters.shift.fourier"]["measured"]) > 80
    assert float(card["filters.shift.fourier"]["baseline"]) < 30
    direction = card["motion.direction"]
    assert float(direction["measured"]) > 2 * float(direction["baseline"])
    figures = {path.name for path in (project.folder / "figures").iterdir()}
    assert figures == {f"{name}.{kind}" for name in settings.figures for kind in ("png", "pdf")}
    with (project.folder / "scorecard.csv").open() as file:
        assert (
            ",".join(next(csv.reader(file)))
            == "id,claim,paper,measured,low,high,baseline,unit,verdict"
        )
    assert len(project.runs(stage="train")) == len(settings.models)
    assert {run.info.status for run in project.runs()} == {"FINISHED"}


def test_the_models_import_neither_mlflow_nor_snakemake(project):
    code = (
        "import sys, gatedrbm; gatedrbm.RBM, gatedrbm.load, gatedrbm.streams; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "gatedrbm.models.factored" in loaded
    assert not {"mlflow", "snakemake", "pandas", "matplotlib"} & set(loaded)

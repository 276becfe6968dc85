"""A change reruns exactly what depends on it, through gatedrbm and through plain Snakemake."""

import re
import shutil

import pytest
from harness import ROOT, Project

TARGETS = "faces", "experiments.filters", "fig1"
FACES = {"evaluate/faces/seed0", "tabulate/faces"}
FILTERS = {"evaluate/filters/seed0", "tabulate/filters"}
MODELS = {"train/faces/seed0", "train/shift/seed0"}
# A file, what to replace in it and by what, and the jobs that must then run.
CHANGES = {
    "nothing": ("tiny.yaml", "\n", "\n\n", set()),
    "a comment": ("src/gatedrbm/training/trainer.py", '"""Turning', '# A note.\n"""Making', set()),
    "k": ("tiny.yaml", "45", "45\nexperiments.faces.k: 3", FACES),
    "a model": ("tiny.yaml", "60 }\nmodels", "61 }\nmodels", FACES | {"train/faces/seed0"}),
    "a figure's code": ("src/gatedrbm/figures/diagram.py", "3.5", "4", {"figure/fig1_diagrams"}),
    "the trainer": ("src/gatedrbm/training/trainer.py", "1e6", "1e7", FACES | FILTERS | MODELS),
    "a further seed": (
        "tiny.yaml",
        "45",
        "45\nseeds: [0, 1]",
        {job.replace("seed0", "seed1") for job in FACES | FILTERS | MODELS},
    ),
}


def changed(project, change):
    """The project, with a checkout of its own in which the change has been made."""
    for name in "src", "config", "workflow", "profiles":
        shutil.copytree(ROOT / name, project.root / name)
    shutil.copy(ROOT / "Snakefile", project.root)
    project.checkout = project.root
    name, old, new, jobs = CHANGES[change]
    text = (project.root / name).read_text()
    assert old in text
    (project.root / name).write_text(text.replace(old, new))
    return jobs


def results_among(jobs):
    return set(jobs) - {"scorecard", "report"}


@pytest.mark.parametrize("change", CHANGES)
def test_dry_runs_name_the_jobs(finished, change):
    expected = changed(finished, change)
    ours = finished.reproduce(*TARGETS, "--dry-run")
    assert set(re.findall(r"^(\w+/\S+) ", ours, re.MULTILINE)) == expected
    theirs = finished.snakemake(*TARGETS, "--dry-run")
    assert results_among(re.findall(r"log: logs/(\S+)\.log", theirs)) == expected
    if change == "a model":
        assert "n_steps: 60 -> 61" in ours


@pytest.mark.parametrize(
    ("change", "runner"), [("k", "snakemake"), ("a further seed", "reproduce")]
)
def test_only_those_jobs_run(finished, change, runner):
    expected, before = changed(finished, change), finished.started()
    getattr(finished, runner)(*TARGETS)
    after = finished.started()
    assert results_among(job for job in after if after[job] != before.get(job)) == expected
    assert "up to date" in finished.reproduce(*TARGETS)
    assert finished.started() == after


def test_the_scorecard_drops_what_is_stale(finished):
    assert finished.scorecard()["faces.metric"]["measured"]
    finished.reproduce("fig1", "--set", "models.faces.n_steps=61")
    card = finished.scorecard()
    assert (card["faces.metric"]["verdict"], card["faces.metric"]["measured"]) == ("not run", "")
    assert card["filters.shift.fourier"]["measured"]


def test_results_depend_on_neither_cores_nor_name(finished):
    name = """it's "$(touch x)" <b> {a}"""
    finished.reproduce(*TARGETS[:2], "--cores", 1, "--name", name)
    other = finished.folder.with_name(name)
    assert len(finished.results()) == 6
    for path, content in finished.results().items():
        assert (other / path).read_bytes() == content
    assert not list(finished.root.rglob("x"))
    assert "&lt;b&gt; {a}" in (other / "report.html").read_text()
    assert "The settings are the same" in finished.run("compare", "quick", name)


def test_a_sweep_shares_work_and_its_variants_compare(finished):
    before = finished.started()
    grid = "--grid", "models.faces.n_factors=12,20", "--grid", "experiments.faces.k=1,3"
    said = finished.run(*finished.tiny("faces", *grid, command="sweep"))
    new = [job for job, time in finished.started().items() if time != before.get(job)]
    assert [sum(f"{s}/faces" in job for job in new) for s in ("stream", "train", "evaluate")] == [
        0,
        1,
        4,
    ]
    assert said.count("faces.metric") == 4
    assert (finished.folder / "sweep.csv").read_text().count("faces.metric") == 4
    assert (finished.folder / "sweep.png").exists()

    variant = "quick/variants/models.faces.n_factors=20,experiments.faces.k=3"
    said = finished.run("compare", "quick", variant)
    assert re.search(r"models.faces.n_factors +12 +20", said)
    assert re.search(r"faces.metric +[\d.]+ \([\d.]+ to [\d.]+\) +[\d.]+ \(", said)
    assert "Did you mean quick?" in Project(finished.root).run("compare", "quik", "b", status=2)

"""MLflow: what it holds, how it recovers, and its pages in a browser."""

import shutil
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from harness import free_port, is_listening, wait_for
from playwright.sync_api import expect, sync_playwright

from gatedrbm import load
from gatedrbm.tracking.store import Store

NAMES = {"train faces seed0", "train shift seed0", "evaluate faces seed0", "evaluate filters seed0"}
NAMES = sorted(f"quick: {name}" for name in NAMES | {"summary"})


def names(project):
    return sorted(run.info.run_name for run in project.runs())


def test_what_the_runs_hold_after_the_folder_has_moved(finished, rng, monkeypatch):
    import mlflow.pyfunc

    finished.reproduce("faces")
    assert names(finished) == NAMES
    client = finished.client()
    (training,), (evaluation,), (summary,) = (
        finished.runs(**tags)
        for tags in (
            {"stage": "train", "model": "faces", "seed": "0", "run_name": "quick"},
            {"stage": "evaluate", "model": "faces"},
            {"stage": "summary"},
        )
    )
    assert {"device", "commit"} <= training.data.tags.keys()
    assert training.data.params["n_factors"] == "12"
    assert len(client.get_metric_history(training.info.run_id, "validation_error")) == 21
    assert len(client.list_artifacts(training.info.run_id, "filters")) == 4
    assert summary.info.artifact_uri.startswith(finished.root.as_uri())
    files = {file.path for file in client.list_artifacts(summary.info.run_id)}
    assert files == {"config.yaml", "figures", "report.html", "scorecard.csv"}
    measured = float(finished.scorecard()["faces.metric"]["measured"])
    assert (
        summary.data.metrics["faces.metric"] == measured == evaluation.data.metrics["correct.model"]
    )

    inputs, model_id = client.get_run(evaluation.info.run_id).inputs, training.data.tags["model_id"]
    assert "photo_patches" in {used.dataset.name for used in inputs.dataset_inputs}
    assert [used.model_id for used in inputs.model_inputs] == [model_id]
    monkeypatch.setenv("MLFLOW_TRACKING_URI", client.tracking_uri)
    x, y = rng.random((2, 3, 16, 16))
    np.testing.assert_array_equal(
        mlflow.pyfunc.load_model(f"models:/{model_id}").predict({"x": x, "y": y}),
        load(finished.folder / "models/faces/seed0/model.safetensors").infer(x, y),
    )


def test_a_deleted_experiment_and_a_deleted_store_come_back(finished):
    client = finished.client()
    client.delete_experiment(client.get_experiment_by_name("gatedrbm").experiment_id)
    finished.reproduce("faces")
    assert names(finished) == NAMES
    (finished.root / "results/mlflow.db").unlink()
    shutil.rmtree(finished.root / "results/mlartifacts")
    finished.root = shutil.copytree(finished.root, finished.root / "copy")  # for a new connection
    finished.reproduce("faces")
    assert names(finished) == NAMES


@contextmanager
def serving(process, port):
    try:
        wait_for(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None
        yield
    finally:
        Store.stop(process)
        process.wait()


def test_a_server_that_was_down_catches_up(finished):
    port = free_port()
    finished.environment["MLFLOW_TRACKING_URI"] = f"http://127.0.0.1:{port}"
    said = finished.reproduce("faces", "--set", "experiments.faces.k=2")
    assert "MLflow is behind" in said
    assert finished.scorecard()["faces.metric"]["measured"]
    command = "server", "--backend-store-uri", "sqlite:///server.db", "--workers", 1, "--port", port
    with serving(finished.start(*command, module="mlflow", stdout=subprocess.DEVNULL), port):
        finished.reproduce("faces", "--set", "experiments.faces.k=2")
        assert names(finished) == NAMES
        (summary,) = finished.runs(stage="summary")
        assert finished.client().list_artifacts(summary.info.run_id, "figures")


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_two_runs_compare_in_the_browser(finished):
    finished.reproduce("faces", "--set", "models.faces.n_factors=20")
    assert len(finished.runs(stage="train", model="faces")) == 2  # the earlier one stays
    port = free_port()
    ui = finished.start("ui", "--port", port)
    with serving(ui, port), sync_playwright() as playwright:
        address = next(line.split()[-1] for line in ui.stdout if "http://" in line)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1500, "height": 1000})
        page.route(lambda url: "//127.0.0.1" not in url, lambda route: route.abort())
        page.set_default_timeout(60_000)
        page.goto(address)
        rows = page.get_by_role("row").filter(has_text="quick: summary")
        expect(rows).to_have_count(2, timeout=60_000)
        for row in rows.all():
            row.get_by_role("checkbox").first.check()
        page.get_by_role("button", name="Compare").click()
        page.get_by_text("Comparing 2 Runs").first.wait_for()
        differing = page.get_by_role("row").filter(has_text="models.faces.n_factors").last
        expect(differing).to_contain_text("12")
        expect(differing).to_contain_text("20")

        run = finished.runs(stage="summary")[0].info
        page.goto(
            f"{address.partition('/runs')[0]}/runs/{run.run_id}/artifacts/figures/fig1_diagrams.png"
        )
        page.wait_for_function("[...document.images].some(image => image.naturalWidth > 1000)")

        page.unroute_all()
        page.goto((finished.folder / "report.html").as_uri())
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True]
        expect(page.get_by_role("row").filter(has_text="faces.metric")).to_contain_text(
            "not comparable"
        )

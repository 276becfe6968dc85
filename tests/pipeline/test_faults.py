"""Kills, clashes, a full disk and divergence. `--kills 20` runs the long form of the first test."""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import Project, wait_for

from gatedrbm.cli import launcher
from gatedrbm.pipeline import gpus, layout, worker
from gatedrbm.pipeline.records import Record, is_held
from gatedrbm.tracking import follower


def test_a_run_that_is_killed_again_and_again_ends_like_an_unbroken_one(tmp_path, request):
    n_kills, moments = request.config.getoption("--kills"), random.Random(0)
    n_steps = 11000 if n_kills < 5 else 6000 * n_kills
    arguments = "faces", "--set", f"models.faces.n_steps={n_steps}"
    whole, broken = (Project(path) for path in map(tmp_path.joinpath, "ab") if not path.mkdir())
    reference = whole.start(*whole.tiny(*arguments))
    for kill in range(n_kills):
        process = broken.start(*broken.tiny(*arguments), start_new_session=True)
        if kill == 0:
            wait_for(broken.checkpoints)
        else:
            time.sleep(moments.uniform(0.2, 4 if n_kills < 5 else 12))
        assert process.poll() is None, "the run ended before it could be killed"
        # Ctrl-C and a scheduler's SIGKILL reach the whole group; `kill` reaches one process.
        send, number = [
            (os.killpg, signal.SIGKILL),
            (os.killpg, signal.SIGINT),
            (os.kill, signal.SIGTERM),
        ][kill % 3]
        send(process.pid, number)
        process.communicate(timeout=60)
        if kill == 0:
            wait_for(lambda: not follower.is_following(broken.folder))
            assert [run.info.status for run in broken.runs(stage="train")] == ["KILLED"]
    broken.reproduce(*arguments)
    assert reference.communicate()
    assert reference.returncode == 0
    assert len(whole.results()) == 3
    assert broken.results() == whole.results()
    assert "Resuming" in (broken.folder / layout.log("train/faces/seed0")).read_text()
    (run,) = broken.runs(stage="train")
    curve = broken.client().get_metric_history(run.info.run_id, "validation_error")
    assert (run.info.status, len({point.step for point in curve})) == ("FINISHED", 21)
    assert not list(broken.folder.glob("m*/**/.draft*"))


def test_a_second_command_waits_and_plain_snakemake_is_refused(finished):
    slow = finished.tiny("faces", "--set", "models.faces.n_steps=10000000")
    in_background = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    first = finished.start(*slow, start_new_session=True, preexec_fn=in_background)
    try:
        wait_for(lambda: is_held(finished.folder / layout.lock("train/faces/seed0")))
        second = finished.start(*finished.tiny("faces"))
        assert "Waiting for another run" in second.stdout.readline()
        with pytest.raises(AssertionError, match="another run is using"):
            finished.snakemake("faces")
    finally:
        first.terminate()
    assert "carry on" in first.communicate()[0]
    assert "Report:" in second.communicate()[0]
    assert finished.scorecard()["faces.metric"]["measured"]


def test_divergence_gives_one_message_and_no_result(finished):
    wild = "models.faces={optimiser: sgd, learning_rate: 1e9}"
    said = finished.reproduce("faces", "--set", wild, status=1)
    assert said.count("Lower learning_rate") == 1
    assert finished.scorecard()["faces.metric"]["verdict"] == "not run"
    assert not (finished.folder / "models/faces/seed0/model.safetensors").exists()
    statuses = {run.info.status for run in finished.runs(stage="train", model="faces")}
    assert statuses == {"FINISHED", "FAILED"}


def test_a_full_disk_leaves_no_receipt_and_no_draft(finished, monkeypatch):
    job, write = "train/faces/seed0", Path.write_bytes

    def fill_up(path, content):
        if path.suffix == ".safetensors":
            write(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.chdir(finished.folder)
    Path(layout.receipt(job)).unlink()
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with suppress(OSError):
        worker.run(job)
    assert "The disk is full" in Record.read(layout.status(job)).error
    assert not Path(layout.receipt(job)).exists()
    assert not list(Path("models").rglob(".draft*"))
    assert job in finished.reproduce("faces", "--dry-run")


@pytest.mark.parametrize(("free", "cause"), [(2**20, "disk is full"), (2**30, "was killed")])
def test_a_job_that_stops_without_a_word(tmp_path, monkeypatch, free, cause):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free))
    assert cause in launcher.silent_cause(tmp_path)


def test_jobs_get_different_gpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runtime = SimpleNamespace(getDeviceCount=lambda: 3)
    cupy = SimpleNamespace(cuda=SimpleNamespace(runtime=runtime, Device=nullcontext))
    with ExitStack() as jobs:
        assert [jobs.enter_context(gpus.least_busy(cupy)) for _ in range(5)] == [0, 1, 2, 0, 1]
    with gpus.least_busy(cupy) as number:
        assert number == 0


def test_asking_for_a_gpu_without_one(project, monkeypatch, capsys):
    from gatedrbm.cli.main import main

    monkeypatch.setitem(sys.modules, "cupy", None)
    assert main(["reproduce", "--device", "gpu", "--out", str(project.root)]) == 2
    assert "none is usable" in capsys.readouterr().err


def test_jobs_that_end_while_others_start_keep_their_exit_status(tmp_path):
    script = """
import sys
from concurrent.futures import ThreadPoolExecutor
from gatedrbm.pipeline import forking
sys.setswitchinterval(1e-6)
forking.prepare([])
with ThreadPoolExecutor(8) as pool:
    for job in [pool.submit(forking.run, "unordered", f"{i}.log") for i in range(100)]:
        print(str(job.exception()).partition(";")[0])
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert set(said.splitlines()) == {"unordered ended with status 1"}

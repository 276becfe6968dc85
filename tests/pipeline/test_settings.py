import os

import pytest
import yaml

from gatedrbm.cli.main import main
from gatedrbm.pipeline import environment
from gatedrbm.pipeline.request import Request
from gatedrbm.settings.loading import dump, load, read


@pytest.mark.parametrize("preset", ["quick", "default", "paper"])
def test_each_preset_plans_every_target_and_can_be_given_back(preset):
    plan = Request(preset).plans[0]
    public = "data streams filters speed usps analogy faces video mnist motion lecture figures"
    assert all(plan.targets[name] for name in [*public.split(), "extensions", "all"])
    assert load("default", [yaml.safe_load(dump(plan.settings))]) == plan.settings


@pytest.mark.parametrize(
    "content",
    [
        b"models:\n  faces:\n    learning_rate: 0.001\n",
        b"\xef\xbb\xbfmodels:\r\n  faces:\r\n    learning_rate: 1e-3\r\n",
        b"# mine\n\nmodels.faces.learning_rate: 1E-3",
        "models.faces: {learning_rate: .1e-2}".encode("utf-16"),
    ],
)
def test_settings_as_people_save_them(tmp_path, content):
    (tmp_path / "mine.yaml").write_bytes(content)
    assert load("quick", [read(tmp_path / "mine.yaml")]).models["faces"].learning_rate == 0.001


def test_relative_paths_in_the_environment_hold_in_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = "http://127.0.0.1/data", "cache", "sqlite:///my.db"
    for name, value in zip(environment.PATHS, given, strict=True):
        monkeypatch.setenv(name, value)
    environment.make_absolute()
    found = [os.environ[name] for name in environment.PATHS]
    assert found == [given[0], f"{tmp_path}/cache", f"sqlite:///{tmp_path}/my.db"]


def test_a_sweep_that_changes_nothing_is_refused(tmp_path, capsys):
    grid = "--grid", "models.shift.n_factors=5,6"
    assert main(["sweep", "faces", *grid, "--out", str(tmp_path)]) == 2
    assert "do not use models.shift.n_factors" in capsys.readouterr().err


def test_an_empty_file_changes_nothing(tmp_path):
    (tmp_path / "mine.yaml").touch()
    assert load("quick", [read(tmp_path / "mine.yaml")]) == load("quick")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "models.faces.n_factor=5"], "Did you mean n_factors?"),
        (["--set", "models.face.n_factors=5"], "Did you mean faces?"),
        (["--set", "seed=[1]"], "Did you mean seeds?"),
        (["--set", "streams.shift.max_shft=1"], "Did you mean max_shift?"),
        (["--set", "models.faces.stream=facs"], "Did you mean faces?"),
        (["--set", "models.faces.learning_rate=-1"], "learning_rate must lie in"),
        (["--set", "models.faces.n_steps=$(touch x); 'a b'"], "n_steps"),
        (["--set", "models.../../x.stream=shift"], "models"),
        (["--set", "experiments.faces.k=0"], "experiments.faces.k"),
        (["--set", "seeds=[1,1]"], "List each once"),
        (["--set", "seeds"], "KEY=VALUE"),
        (["--preset", "quik"], "Did you mean quick?"),
        (["quick"], "write --preset quick"),
        (["--set", "n_steps=5"], "models.NAME.n_steps"),
        (["face"], "Did you mean faces?"),
        (["--config", "missing.yaml"], "Cannot read the settings file"),
        (["--name", "../outside"], "cannot be a folder"),
        (["--name", "/outside"], "cannot be a folder"),
        (["--name", "Reference"], "reserved"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, capsys, arguments, message):
    assert main(["reproduce", "--out", str(tmp_path / "results"), *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())

"""Motion fields, from the model that is trained on first use."""

import numpy as np
import pytest
from PIL import Image

from gatedrbm import Convolutional, FactoredGatedRBM, flow, streams
from gatedrbm.fields import estimation, scenes

pytestmark = pytest.mark.xdist_group("flow")
SCENES = {scene.name: scene for scene in scenes.scenes(seed=7)}


def test_the_command_writes_middlebury_files_and_pictures(project, rng):
    frame = rng.integers(0, 256, (61, 83), np.uint8)
    for name, image in ("a.png", frame), ("b.png", np.roll(frame, (-1, 2), axis=(0, 1))):
        Image.fromarray(image).save(project.root / name)
    project.run("flow", "a.png", "b.png", "--output", "field.flo")
    content = (project.root / "field.flo").read_bytes()
    assert np.frombuffer(content[:4], "<f4") == 202021.25
    assert np.frombuffer(content[4:12], "<i4").tolist() == [83, 61]
    assert (
        abs(scenes.inside(np.frombuffer(content[12:], "<f4").reshape(61, 83, 2)) - (2, -1)).max()
        < 0.3
    )
    assert "Training" not in project.run("flow", "a.png", "b.png", "--output", "field.png")
    assert Image.open(project.root / "field.png").size == (83, 61)
    assert ".flo" in project.run("flow", "a.png", "b.png", "--output", "field.txt", status=2)
    for output in "field.png", "absent/../a.png":
        command = "flow", "a.png", "field_second.png", "--output", output
        assert "overwrite the input" in project.run(*command, status=2)


@pytest.mark.parametrize("name", ["translation.china", "rotation.flower", "zoom.dots"])
def test_known_motions(name):
    scene = SCENES[name]
    errors = scenes.end_point_errors(flow(scene.before, scene.after).first, scene)
    assert np.isfinite(errors).mean() > 0.8
    assert np.nanmean(errors) < 0.25


def test_two_overlaid_motions():
    scene = SCENES["transparent.60"]
    assert scenes.both_found(*flow(scene.before, scene.after), scene).mean() > 0.9


def test_where_it_cannot_tell_it_says_so(rng):
    noise, stripes = rng.random((2, 96, 96)), np.tile(rng.random(96), (96, 1))
    for before, after in (
        (np.full((96, 96), 0.5),) * 2,
        noise,
        (noise[0], np.roll(noise[0], 9, axis=0)),
        (stripes, np.roll(stripes, 1, axis=1)),
    ):
        assert np.isnan(flow(before, after).first).mean() > 0.9


def test_bands_join_without_seams(monkeypatch):
    scene = SCENES["rotation.china"]
    before, after = (np.tile(frame, (2, 1)) for frame in (scene.before, scene.after))
    whole = flow(before, after)
    monkeypatch.setattr(estimation, "BAND_PIXELS", 1)
    np.testing.assert_allclose(flow(before, after), whole, atol=1e-3)


def test_a_window_is_the_patch_model_at_that_place(rng):
    pairs = streams.random_dots("shift", (8, 8), random_state=0)
    model = FactoredGatedRBM(n_steps=20, random_state=0).fit_stream(pairs)
    x, y = rng.random((2, 21, 30))
    found = Convolutional(model, stride=4).infer(x, y)
    assert found.shape == (6, 8, 100)
    np.testing.assert_allclose(
        found[2, 3], model.infer(x[None, 6:14, 10:18], y[None, 6:14, 10:18])[0], atol=1e-5
    )

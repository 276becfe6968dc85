"""The models as users meet them, and the faults that users of other RBM libraries have met."""

import json
import os
import pickle
import subprocess
import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from gatedrbm import RBM, Convolutional, FactoredGatedRBM, GatedRBM, load, streams
from gatedrbm.training.trainer import DivergenceError

PAIRS = streams.random_dots("shift", (6, 7), max_shift=1, density=0.2, random_state=0)
X, Y = PAIRS.sample(203)


def small(kind=FactoredGatedRBM, **settings):
    return kind(**{"n_steps": 20, "n_mappings": 16, "device": "cpu", "random_state": 0} | settings)


def assert_same(first, second):
    for name, weight in first.weights_.items():
        assert np.array_equal(weight, second.weights_[name])


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"kind": GatedRBM},
        {"output": "gaussian"},
        {"method": "autoencoder"},
        {"n_gibbs": 2, "mean_field": False},
        {"optimiser": "sgd", "learning_rate": 0.05},
        {"sparsity": 0.2},
        {"n_static": 3},
    ],
    ids=str,
)
def test_every_recipe_learns_shifts(settings):
    model = small(n_steps=1500, **settings).fit_stream(PAIRS)
    assert model.unexplained(X, Y) < 0.25
    assert model.unexplained(X[::-1], Y) > 0.5  # and not by passing y through the mapping units


def test_defaults_learn_a_family_and_shape_that_they_were_not_tuned_to():
    def flips(images, rng):
        return np.stack([np.flip(image, rng.integers(2)) for image in images])

    pairs = streams.random_dots(flips, (7, 10), density=0.3, random_state=0)
    model = FactoredGatedRBM(n_steps=1500, device="cpu", random_state=0).fit_stream(pairs)
    x, y = pairs.sample(20)
    assert model.unexplained(x, y) < 0.05
    assert np.mean((model.analogy(x[0], x[0, ::-1], x) > 0.5) == x[:, ::-1]) > 0.97


@pytest.mark.parametrize("method", ["exact", "pcd", "cd"])
def test_an_rbm_learns_a_distribution(method):
    data = np.repeat(np.eye(3), 2, axis=1)  # three patterns, so log(1/3) is the best possible
    model = RBM(n_hidden=4, method=method, n_steps=1500, device="cpu", random_state=0)
    assert model.fit(np.tile(data, (35, 1))).log_likelihood(data).mean() > -1.5


def test_pairwise_distance_is_the_error_of_rebuilding_b_from_a(rng):
    model, a, b = small(n_steps=200).fit(X, Y), X, Y[:7]
    table = model.pairwise_distance(a, b)
    for j in range(7):
        target = np.repeat(b[j : j + 1], len(a), axis=0)
        truth = ((model.apply(a, model.infer(a, target)) - target) ** 2).sum(axis=(1, 2))
        np.testing.assert_allclose(table[:, j], truth, rtol=1e-3)
    chosen = rng.integers(0, len(a), (5, 7))
    np.testing.assert_allclose(
        model.pairwise_distance(a, b, chosen), np.take_along_axis(table, chosen, 0), rtol=1e-4
    )


def test_a_convolutional_model_moves_a_whole_frame(rng):
    def slide(images, rng):
        return np.stack([np.roll(image, rng.integers(-1, 2, 2), (0, 1)) for image in images])

    x, y = (
        a[:, 1:-1, 1:-1] for a in streams.random_dots(slide, (10, 10), random_state=0).sample(20000)
    )
    sliding = Convolutional(small(n_steps=2000).fit(x, y), stride=3)
    first, other = (rng.random((2, 31, 44)) < 0.15).astype(np.float32)
    moved = sliding.apply(other, sliding.infer(first, np.roll(first, 1, axis=1)))
    assert np.corrcoef(moved.ravel(), np.roll(other, 1, axis=1).ravel())[0, 1] > 0.8


@pytest.mark.parametrize(
    "form",
    [
        lambda a: a.astype(bool),
        lambda a: (255 * a).astype(np.uint8),
        lambda a: a.astype(np.int64),
        lambda a: a.astype(np.float64),
        lambda a: a.reshape(len(a), -1),
        np.asfortranarray,
        np.ndarray.tolist,
    ],
)
def test_arrays_as_people_have_them(form):
    model = small().fit(form(X), form(Y))
    assert_same(model, small().fit(X, Y))
    h = model.infer(form(X), form(Y))
    results = h, model.apply(form(X), h), model.sample(form(X), 2), model.free_energy(X, Y)
    assert {a.dtype for a in (*results, *model.weights_.values())} == {np.dtype(np.float32)}
    assert results[1].shape == results[2].shape == np.shape(form(X))


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (np.where(X, np.nan, 0), Y, "NaN"),
        (255.0 * X, Y, "from 0 to 1"),
        (X, Y - 1, "from 0 to 1"),
        (X, Y[1:], "equally many"),
        (X, Y.mT, "does not match"),
        (X[:0], Y[:0], "not empty"),
        (X[..., None], Y[..., None], "grey"),
        (X.astype(str), Y, "real numbers"),
    ],
)
def test_bad_arrays_are_refused(x, y, message):
    with pytest.raises(ValueError, match=message):
        small().fit(x, y)


@pytest.mark.parametrize(
    "settings",
    [
        {"n_factors": 0},
        {"learning_rate": -1},
        {"batch_size": 2.5},
        {"method": "pcd"},
        {"device": "tpu"},
    ],
    ids=str,
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        small(**settings).fit(X, Y)


def test_a_model_too_large_for_memory_is_refused():
    with pytest.raises(ValueError, match="limit"):
        GatedRBM(device="cpu").fit(*np.zeros((2, 3, 100, 100)))


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_the_last_smaller_batch_is_used(method):
    changed = Y.copy()
    changed[-1] = Y[-1, ::-1]
    first, second = (getattr(small(n_steps=3), method)(X, y) for y in (Y, changed))
    assert first.trainer_.step == 3
    assert not np.array_equal(first.weights_["output"], second.weights_["output"])


def test_an_integer_seed_gives_new_noise_at_every_call():
    first, second = small().fit(X, Y), small().fit(X, Y)
    draws = [first.sample(X, 2), first.sample(X, 2)]
    assert not np.array_equal(*draws)
    assert np.array_equal(draws[0], second.sample(X, 2))


def test_divergence_is_an_error():
    with pytest.raises(DivergenceError, match="Lower learning_rate"):
        small(output="gaussian", optimiser="sgd", learning_rate=50).fit(X, Y)


def test_gaussian_units_bear_unscaled_data():
    x, y = (1000 * a + 5000 for a in PAIRS.fixed("many", 5000))
    assert small(output="gaussian", n_steps=1500).fit(x, y).unexplained(x, y) < 0.25


@pytest.mark.parametrize("output", ["binary", "gaussian"])
@pytest.mark.parametrize("level", [0, 1])
def test_constant_pixels(output, level):
    flat = np.full((30, 4, 4), level, np.float32)
    assert (
        small(output=output, n_steps=300).fit(flat, flat).reconstruction_error(flat, flat).max()
        < 0.5
    )
    assert np.isfinite(
        RBM(n_hidden=3, n_steps=50, output=output).fit(flat).log_likelihood(flat)
    ).all()


def test_any_iterable_is_a_stream():
    batches = [PAIRS.batch(i, 10) for i in range(3)]
    assert small().fit_stream(batches).trainer_.step == 20
    assert small().fit_stream(iter(batches)).trainer_.step == 3
    with pytest.raises(ValueError, match="no batches"):
        small().fit_stream([])


def test_scikit_learn_conventions():
    model = small().fit(X, Y)
    assert not clone(model).is_fitted
    assert_same(clone(model).fit(X, Y), model)
    assert_same(pickle.loads(pickle.dumps(model)).partial_fit(X, Y), model.partial_fit(X, Y))
    images, labels = load_digits(return_X_y=True)
    pipeline = make_pipeline(RBM(n_steps=500, random_state=0), LogisticRegression(max_iter=500))
    assert (
        pipeline.fit(images[:1000] / 16, labels[:1000]).score(images[1000:] / 16, labels[1000:])
        > 0.85
    )


@pytest.mark.parametrize(
    "settings", [{}, {"optimiser": "sgd", "sparsity": 0.1}, {"kind": GatedRBM}], ids=str
)
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, settings):
    broken = small(**settings)
    list(islice(broken.updates(PAIRS), 7))
    broken.save(tmp_path / "model", resumable=True)
    resumed = load(tmp_path / "model", "cpu")
    list(resumed.updates(PAIRS, resume=True))
    assert_same(resumed, small(**settings).fit_stream(PAIRS))


def test_every_kind_of_model_saves_and_loads(tmp_path):
    for model, inputs in (
        (small(output="gaussian").fit(X, Y), (X, Y)),
        (small(GatedRBM).fit(X, Y), (X, Y)),
        (RBM(n_steps=5, device="cpu").fit(X), (X,)),
    ):
        model.save(tmp_path / "model")
        assert np.array_equal(
            load(tmp_path / "model", "cpu").free_energy(*inputs), model.free_energy(*inputs)
        )


def test_a_model_of_format_1_still_opens():
    model = load(Path(__file__).with_name("format1.safetensors"), "cpu")
    x, y = streams.random_dots("shift", (5, 5), max_shift=1, density=0.3, random_state=1).sample(99)
    assert model.unexplained(x, y) < 0.2


def test_damaged_and_newer_models_are_refused(tmp_path):
    path = tmp_path / "model"
    small().fit(X, Y).save(path)
    for content in path.read_bytes()[:-9], pickle.dumps(print), b"":
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged"):
            load(path)
    save_file({}, path, {"gatedrbm": json.dumps({"format": 2})})
    with pytest.raises(ValueError, match="Upgrade"):
        load(path)


def test_the_models_import_nothing_of_the_pipeline():
    script = "import sys; from gatedrbm import RBM, FactoredGatedRBM, streams; print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], env=environment, text=True
    ).split()
    assert not {"mlflow", "snakemake", "pandas", "matplotlib", "pydantic"} & {*loaded}

"""The models against brute force: an energy written from the paper, summed over every state."""

from itertools import product

import numpy as np
import pytest
from scipy import integrate
from scipy.special import logsumexp

from gatedrbm import RBM, FactoredGatedRBM, GatedRBM
from gatedrbm.backend.random import Random
from gatedrbm.training.divergence import autoencoder, contrastive_divergence

X = np.array([[1, 0, 0.25, 1]])
GATED = [
    (GatedRBM, {}),
    (FactoredGatedRBM, {}),
    (FactoredGatedRBM, {"centre": False}),
    (FactoredGatedRBM, {"n_static": 2}),
]


def states(n):
    return np.array(list(product((0.0, 1.0), repeat=n)))


YS, HS = states(4), states(3)


def energy(model, ys, hs):
    """E for every y (rows) and h (columns), given X."""
    w, offsets = model.weights_, model.offsets_
    if isinstance(model, RBM):
        matrix = w["matrix"]
    elif isinstance(model, GatedRBM):
        matrix = np.einsum("i,ijk->jk", X[0] / model.scale_ - offsets["input"], w["tensor"])
    else:
        gains = np.r_[
            (X[0] / model.scale_ - offsets["input"]) @ w["input"], np.ones(model.n_static)
        ]
        matrix = np.einsum("f,jf,kf->jk", gains, w["output"], w["hidden"])
    is_binary = model.output == "binary"
    own = -ys @ w["output_bias"] if is_binary else ((ys - w["output_bias"]) ** 2).sum(1) / 2
    interaction = (ys - offsets["output"]) @ matrix @ (hs - offsets["hidden"]).T
    return own[:, None] - hs @ w["hidden_bias"] - interaction


def joint(model):
    weights = np.exp(-energy(model, YS, HS))
    return weights / weights.sum()


def finite_differences(model, function):
    gradient = {}
    for name, weight in model.weights_.items():
        gradient[name] = np.empty_like(weight)
        for index in np.ndindex(weight.shape):
            weight[index] += 1e-6
            above = function()
            weight[index] -= 2e-6
            gradient[name][index] = (above - function()) / 2e-6
            weight[index] += 1e-6
    return gradient


@pytest.mark.parametrize(("kind", "settings"), GATED)
def test_conditionals_and_free_energy(tiny, kind, settings):
    model = tiny(kind, **settings)
    p, x = joint(model), np.repeat(X, len(YS), axis=0)
    assert model.infer(x, YS) == pytest.approx(p @ HS / p.sum(1)[:, None], abs=1e-5)
    assert model.apply(x[:8], HS) == pytest.approx(p.T @ YS / p.sum(0)[:, None], abs=1e-5)
    assert model.free_energy(x, YS) == pytest.approx(
        -logsumexp(-energy(model, YS, HS), 1), abs=1e-5
    )
    assert model.log_likelihood(x, YS) == pytest.approx(np.log(p.sum(1)), abs=1e-5)


@pytest.mark.parametrize("n_hidden", [3, 6], ids=["over hidden states", "over visible states"])
def test_plain_rbm(tiny, n_hidden):
    model, hs = tiny(RBM, n_hidden), states(n_hidden)
    energies = energy(model, YS, hs)
    p = np.exp(-energies - logsumexp(-energies))
    assert model.energy(YS[:8], hs[:8]) == pytest.approx(energies.diagonal()[:8], abs=1e-5)
    assert model.log_partition() == pytest.approx(logsumexp(-energies), abs=1e-5)
    assert model.log_likelihood(YS) == pytest.approx(np.log(p.sum(1)), abs=1e-5)
    assert model.transform(YS) == pytest.approx(p @ hs / p.sum(1)[:, None], abs=1e-5)
    assert model.inverse_transform(hs) == pytest.approx(p.T @ YS / p.sum(0)[:, None], abs=1e-5)

    def likelihood():
        table = -energy(model, YS, hs)
        return logsumexp(table, 1)[3:9].mean() - logsumexp(table)

    for name, truth in finite_differences(model, likelihood).items():
        assert model.exact_gradient(YS[3:9])[name] == pytest.approx(truth, abs=1e-5)


def test_gaussian_density_integrates_to_one(rng):
    model = RBM(
        n_hidden=3, output="gaussian", n_steps=50, initial_sd=0.5, device="cpu", random_state=0
    )
    model.fit(rng.normal(5, 3, (200, 1)))
    grid = np.linspace(-60, 60, 4001)
    assert integrate.simpson(np.exp(model.log_likelihood(grid[:, None])), x=grid) == pytest.approx(
        1, 1e-4
    )


def test_gaussian_outputs(tiny):
    model = tiny(FactoredGatedRBM, output="gaussian")
    y = np.array([[0.3, -1.0, 2.0, 0.5]])
    table = -energy(model, y / model.scale_, HS)
    assert model.free_energy(X, y) == pytest.approx(-logsumexp(table), rel=1e-5)
    mean = model.apply(X, HS[5]) / model.scale_  # where the energy is least
    nudged = np.vstack([mean + 1e-3 * np.eye(4), mean - 1e-3 * np.eye(4)])
    assert (energy(model, nudged, HS[5:6]) > energy(model, mean, HS[5:6])).all()


@pytest.mark.parametrize("output", ["binary", "gaussian"])
@pytest.mark.parametrize(("kind", "settings"), GATED)
def test_gradients_against_finite_differences(tiny, kind, settings, output):
    model = tiny(kind, output=output, **settings)
    x, y, other = model.states("input", X / model.scale_), YS[5:6], YS[10:11]
    data, fantasy = model.states("output", y), model.states("output", other)
    found = model.gradient(
        x, data, model.hidden_means(x, data), fantasy, model.hidden_means(x, fantasy)
    )

    def gap():
        return logsumexp(-energy(model, y, HS)) - logsumexp(-energy(model, other, HS))

    for name, truth in finite_differences(model, gap).items():
        assert found[name] == pytest.approx(truth, abs=1e-5)

    def fit():
        x, data = model.states("input", X / model.scale_), model.states("output", y)
        mean = model.output_means(x, model.hidden_means(x, data)).values
        is_binary = output == "binary"
        return (
            np.log(np.where(y, mean, 1 - mean)).sum() if is_binary else -((y - mean) ** 2).sum() / 2
        )

    found, _ = autoencoder(model, x, data)
    for name, truth in finite_differences(model, fit).items():
        assert found[name] == pytest.approx(truth, rel=1e-4, abs=1e-4)


def test_long_chains_give_the_likelihood_gradient(tiny):
    model, n = tiny(FactoredGatedRBM), 40000
    batch = model.states("input", X.repeat(n, 0)), model.states("output", YS[5:6].repeat(n, 0))
    found, _ = contrastive_divergence(model, *batch, Random(np, 0), 30, mean_field=False)
    for name, truth in finite_differences(model, lambda: np.log(joint(model)[5].sum())).items():
        assert found[name] / n == pytest.approx(truth, abs=0.03)


def test_factored_equals_unfactored_with_the_same_tensor(tiny, rng):
    factored, full = tiny(FactoredGatedRBM), tiny(GatedRBM)
    w = dict(factored.weights_)
    tensor = np.einsum("if,jf,kf->ijk", w.pop("input"), w.pop("output"), w.pop("hidden"))
    full.weights_, full.offsets_ = w | {"tensor": tensor}, factored.offsets_
    x, y = rng.random((2, 7, 4))
    for method in "infer", "free_energy", "reconstruction_error", "pairwise_distance":
        assert getattr(factored, method)(x, y) == pytest.approx(
            getattr(full, method)(x, y), abs=1e-5
        )


@pytest.mark.parametrize("kind", [RBM, GatedRBM, FactoredGatedRBM])
def test_gibbs_samples_follow_the_exact_distribution(tiny, kind):
    model, n = tiny(kind), 40000
    draws = model.sample(n if kind is RBM else X.repeat(n, 0), n_gibbs=30)
    counts = np.bincount((draws @ [8, 4, 2, 1]).astype(int), minlength=16)
    assert abs(counts / n - joint(model).sum(1)).sum() / 2 < 0.015


@pytest.mark.parametrize("output", ["binary", "gaussian"])
@pytest.mark.parametrize("centre", [True, False])
def test_ais_finds_the_exact_partition_function(tiny, output, centre):
    plain, gated = (tiny(kind, output=output, centre=centre) for kind in (RBM, FactoredGatedRBM))
    gated.weights_["input"] /= 4
    for estimate, exact in (
        (plain.ais(), plain.log_partition()),
        (gated.ais(X), gated.log_partition(X)),
    ):
        assert abs(estimate.value - exact) < 4 * estimate.error < 0.2


def test_enumeration_has_a_limit(rng):
    model = RBM(n_hidden=26, n_steps=1, device="cpu").fit(rng.random((5, 30)))
    with pytest.raises(ValueError, match=r"limit is 2\*\*25.*ais"):
        model.log_partition()

"""Each measure, on cases whose answer is known."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage, stats
from sklearn.neighbors import KNeighborsClassifier

from gatedrbm.artefacts.table import Table
from gatedrbm.backend.intervals import interval
from gatedrbm.datasets.labelled import LabelledImages
from gatedrbm.experiments.analogy import overlap
from gatedrbm.experiments.features import quadrature_pairs
from gatedrbm.experiments.race import speed_up
from gatedrbm.experiments.tools import invariance, knn, percepts, spectra
from gatedrbm.experiments.tools.task import Task
from gatedrbm.linear.heat import laplacian
from gatedrbm.report.scorecard import scorecard
from gatedrbm.settings.claims import Claim

ROWS, COLUMNS = np.indices((16, 16)) - 7.5
RADII, ANGLES = np.hypot(ROWS, COLUMNS), np.arctan2(ROWS, COLUMNS)
DIRECTIONS = percepts.directions(24)
seeded = settings(derandomize=True, deadline=None, max_examples=30, database=None)


def grating(down, across, degrees=0):
    return np.cos(2 * np.pi * (down * ROWS + across * COLUMNS) / 16 + np.radians(degrees))[None]


def bump(direction):
    return np.exp(-0.5 * (percepts.apart(DIRECTIONS, direction) / 15) ** 2)


@seeded
@given(st.integers(-28, 28), st.integers(1, 28), st.integers(-179, 179))
def test_a_grating_is_found_with_its_frequency_and_phase(down, across, phase):
    found = spectra.best_gratings(grating(down / 4, across / 4, phase))
    np.testing.assert_allclose(found.share, 1, atol=1e-4)
    np.testing.assert_allclose(found.frequency, [[down / 4, across / 4]])
    np.testing.assert_allclose(found.phase, phase, atol=0.1)


def test_noise_scores_low_on_every_measure(rng):
    noise, other = rng.normal(size=(2, 100, 16, 16))
    gratings = spectra.best_gratings(noise)
    assert gratings.share.max() < 0.15
    assert spectra.coverage(gratings, (16, 16)) == 0
    assert spectra.compare(gratings, spectra.best_gratings(other))[0].diagonal().mean() < 0.05
    assert np.median(spectra.angular_shares(noise).max(axis=1)) < 0.25
    assert np.median(spectra.rescaled_correlation(noise, other)) < 0.2
    assert np.median(spectra.eigenspace_share(noise)) < 0.1
    assert np.median(spectra.stronger_half(noise)) < 0.56
    assert np.median(spectra.locality(noise)) < 0.35
    assert spectra.radial_share(noise).mean() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("other", "agree", "quadrature"),
    [((2, 3, 100), 1, 1), ((-2, -3, 80), 1, 1), ((2, 3, 190), 1, 0), ((3, 2, 100), 0, 0)],
)
def test_quadrature(other, agree, quadrature):
    gratings = map(spectra.best_gratings, (grating(2, 3, 10), grating(*other)))
    assert [found.item() for found in spectra.compare(*gratings)] == [agree, quadrature]


def test_a_fourier_basis_covers_every_frequency():
    basis = np.concatenate([grating(d, a, 45) for d in range(-7, 9) for a in range(9)])
    assert spectra.coverage(spectra.best_gratings(basis), (16, 16)) == 1
    assert spectra.coverage(spectra.best_gratings(grating(1, 2)), (16, 16)) == 2 / 255


def test_rings_harmonics_and_halves():
    rings, harmonic = np.cos(RADII)[None], (np.cos(3 * ANGLES + RADII / 2) * RADII)[None]
    assert spectra.angular_shares(rings)[0, 0] > 0.99
    assert spectra.angular_shares(harmonic)[0, 3] > 0.99
    assert spectra.radial_share(rings) > 0.99
    assert spectra.radial_share(np.cos(3 * ANGLES)[None]) < 0.15  # spokes alias at the centre
    assert spectra.stronger_half(rings * (ROWS > 0)) == pytest.approx(1)
    assert spectra.locality(rings * (RADII < 4)) == pytest.approx(1)
    fading = [(np.cos(r) * np.exp(-r * r / 30))[None] for r in (RADII, RADII / 1.3)]
    assert spectra.rescaled_correlation(*fading) > 0.98


def test_eigenvectors_of_the_laplacian_lie_in_one_eigenspace():
    _, vectors = np.linalg.eigh(laplacian((6, 6)).toarray())
    np.testing.assert_allclose(spectra.eigenspace_share(vectors.T.reshape(-1, 6, 6)), 1)


@pytest.mark.parametrize(("true", "perceived"), [(0, 0), (20, 0), (60, 60), (90, 90), (150, 150)])
def test_two_plain_bumps_show_no_repulsion(true, perceived):
    bisectors = percepts.directions(72)
    seen = np.array([[bump(b - true / 2) + bump(b + true / 2)] for b in bisectors])
    assert percepts.separation(seen, bisectors) == pytest.approx(perceived, abs=1)


def test_both_motions_must_be_found():
    seen = np.array([bump(30) + bump(150), bump(30), bump(30) + bump(270), bump(90)])
    found = percepts.finds_both(seen, np.full(4, 30), np.full(4, 150))
    assert found.tolist() == [True, False, False, False]


def test_tuning_classes():
    curves = np.array([0.01 * bump(0), bump(350), bump(0) + bump(180), 1 - bump(90)])
    indifferent, tuned = percepts.classify_tuning(curves)
    assert (indifferent.tolist(), tuned.tolist()) == ([1, 0, 0, 0], [0, 1, 0, 0])


@pytest.mark.parametrize("k", [1, 3, 7])
def test_nearest_neighbours_match_scikit_learn(rng, k):
    references, queries, labels = rng.random((400, 9)), rng.random((300, 9)), np.arange(400) % 2
    theirs, ranking = (
        KNeighborsClassifier(k).fit(references, labels),
        knn.nearest(references, queries, k),
    )
    np.testing.assert_array_equal(ranking, theirs.kneighbors(queries)[1])
    np.testing.assert_array_equal(knn.vote(labels[ranking], k), theirs.predict(queries))


def test_k_is_chosen_without_the_test_set_or_the_query_itself(rng):
    images, labels = rng.random((260, 3, 3)), rng.integers(0, 2, 260)
    chosen = []
    for truth in labels[200:], 1 - labels[200:]:
        task = Task.of(LabelledImages(images[:200], labels[:200], images[200:], truth), 100)
        assert task.validation_errors(task.euclidean(15)).min() > 25
        chosen.append(task.score(Table(), "pixels", task.euclidean(15), "auto"))
    assert chosen[0] == chosen[1]


def test_hand_built_distances(rng):
    images = np.zeros((5, 16, 16), np.float32)
    images[:, 4:12, 4:12] = rng.random((5, 8, 8))
    moved, everyone = np.roll(images, (2, -1), axis=(1, 2)), np.tile(np.arange(5), (5, 1))
    assert abs(invariance.shifted(images, moved, everyone, 0.5).diagonal()).max() < 1e-3
    a, b = (ndimage.gaussian_filter(i, 1, axes=(1, 2), mode="constant") for i in (images, moved))
    squares = ((b[:, None] - a) ** 2).sum(axis=(2, 3))
    np.testing.assert_allclose(invariance.blurred(images, moved, everyone, 1), squares, rtol=1e-3)
    first, second = (invariance.tangent_planes(i, 0.8)[0] for i in (images, moved))
    least = np.linalg.lstsq(np.vstack([first[1:], second[1:]]).T, first[0] - second[0])[1]
    assert invariance.tangent(images, moved, everyone, 0.8)[0, 0] == pytest.approx(least, rel=0.03)


def test_quadrature_pairs_are_those_that_trade_energy(rng):
    before = rng.normal(size=(2000, 2)) + 1j * rng.normal(size=(2000, 2))
    after = before * np.exp(1j * rng.uniform(0, 6, (2000, 2)))
    pairs = quadrature_pairs(*(np.hstack([z.real, z.imag]) for z in (before, after)))
    assert sorted(map(sorted, pairs.T.tolist())) == [[0, 2], [1, 3]]


def test_small_measures():
    assert overlap(np.array([[1, 1, 0, 0]]), np.array([[0, 1, 1, 0]])) == 1 / 3
    assert [speed_up(*times, 10) for times in [(4, 2), (math.inf, 2), (math.inf,) * 2]] == [2, 5, 1]


@seeded
@given(st.integers(0, 50), st.lists(st.integers(-99, 99), min_size=2, max_size=6, unique=True))
def test_intervals_match_scipy(n_true, values):
    table = Table()
    table.add_share("right", "model", np.arange(50) < n_true)
    wilson = stats.binomtest(n_true, 50).proportion_ci(method="wilson")
    np.testing.assert_allclose([table.rows[0][e] / 100 for e in ("low", "high")], wilson, atol=1e-6)
    student = stats.ttest_1samp(values, 0).confidence_interval()
    np.testing.assert_allclose(interval(values)[1:], student, atol=1e-9)


@pytest.mark.parametrize(
    ("rules", "values", "verdict"),
    [
        ({"section": "4", "paper": 36}, [70, 71, 72], "exceeded"),
        ({"section": "4", "paper": 36}, [33, 37, 41], "reproduced"),
        ({"section": "4", "paper": 36}, [30, 31, 32], "not reproduced"),
        ({"section": "4", "paper": 36, "margin": 6}, [30, 31, 32], "reproduced"),
        ({"section": "4", "threshold": 80}, [79, 85, 90], "reproduced"),
        ({"section": "4", "threshold": 80, "worst_seed": True}, [79, 85, 90], "not reproduced"),
        ({"section": "4"}, [1, 20, 60], "not reproduced"),  # better on average, but not surely
        ({"section": "4", "better": "lower"}, [1, 2, 3], "reproduced"),
        ({"section": "4"}, [math.nan] * 3, "not reproduced"),
        ({}, [20, 21, 22], "exceeded"),
        ({}, [9, 10, 11], "no gain"),
        ({}, [], "not run"),
    ],
)
def test_verdicts(rules, values, verdict):
    plain = {"claim": "", "unit": "", "measured": "e/m/model", "baseline": 10, "better": "higher"}
    rows = [{"measure": "m", "method": "model", "value": str(value)} for value in values]
    assert scorecard({"id": Claim(**plain | rules)}, {"e": rows}, True)[0]["verdict"] == verdict

"""The fast forms against the plain expressions, on odd shapes too."""

import os
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

from gatedrbm.backend import primitives
from gatedrbm.backend.products import is_accelerated, product, sparse_product
from gatedrbm.backend.random import Random

SHAPES = np.random.default_rng(1).choice([1, 2, 5, 15, 16, 17, 81, 169, 251, 403], (40, 3)).tolist()
SHAPES += [[128, 403, 256], [256, 17, 128], [5, 128, 81]]  # rows that crowd the cache are copied
KEY = np.uint64(2**63 + 12345)


def floats(rng, *shape):
    return rng.normal(0, 1, shape).astype(np.float32)


def both(function, *arguments):
    """The results and the final arguments of the fast form and of the plain one."""
    for form in function, function.__wrapped__:
        copies = [a.copy() if isinstance(a, np.ndarray) else a for a in arguments]
        result = form(*copies)
        yield [a for a in (result, *copies) if isinstance(a, np.ndarray)]


@pytest.mark.parametrize(("m", "k", "n"), SHAPES)
def test_products(rng, m, k, n):
    left, right, start = floats(rng, m, k), floats(rng, k, n), floats(rng, m, n)
    dots = left * (rng.random((m, k)) < 0.1)
    for order in np.ascontiguousarray, np.asfortranarray, lambda a: np.repeat(a, 2, 1)[:, ::2]:
        truth = left.astype(float) @ right
        np.testing.assert_allclose(product(order(left), order(right)), truth, atol=2e-4)
        np.testing.assert_allclose(
            product(order(left), right, start.copy()), truth + start, atol=2e-4
        )
        if is_accelerated(left):
            found = sparse_product(order(dots), 0.1, order(right))
            np.testing.assert_allclose(found, (dots - 0.1).astype(float) @ right, atol=2e-4)


@pytest.mark.parametrize(
    ("n", "height", "width"), [(1, 1, 1), (3, 5, 7), (100, 13, 13), (20, 40, 33)]
)
def test_elementwise_kernels(rng, n, height, width):
    images = floats(rng, n, height, width)
    rows, bias = 30 * images.reshape(n, -1), floats(rng, height * width)
    places = [3 * side * floats(rng, n, 4, 5) for side in (height, width)]
    calls = [
        (primitives.sigmoid, rows, bias),
        (primitives.softplus_sum, rows, bias),
        (primitives.sigmoid_error, images, bias[:width], images[:, 0].copy()),
        (primitives.column_gaps, rows / 30, floats(rng, *rows.shape)),
        (primitives.fill_uniform, bias, KEY),
        (primitives.fill_dots, bias, KEY, 0.3),
        (primitives.bernoulli, rng.random(rows.shape, np.float32), KEY),
        (primitives.momentum_step, *floats(rng, 3, *rows.shape), 0.1, 0.9, 0.01),
        (primitives.adam_step, *floats(rng, 3, *rows.shape), abs(rows), 0.1, 0.9, 0.01),
        (primitives.roll, images, *rng.integers(-50, 50, (2, n))),
        (primitives.resample, images, *places, False),
        (primitives.resample, images, *places, True),
    ]
    for call in calls:
        for fast, plain in zip(*both(*call), strict=True):
            assert fast.dtype == plain.dtype
            np.testing.assert_allclose(fast, plain, rtol=1e-4, atol=2e-4, err_msg=call[0].__name__)


def test_nothing_overflows():
    extreme, zeros = np.float32([[-1e30, -200, 0, 200, 1e30]]), np.zeros(5, np.float32)
    with np.errstate(over="raise"):
        for found in both(primitives.sigmoid, extreme, zeros):
            assert found[0][0] == pytest.approx([0, 0, 0.5, 1, 1])
        for found in both(primitives.softplus_sum, extreme[:, :4].copy(), zeros[:4]):
            assert found[0][0] == pytest.approx(200 + np.log(2))


def test_random_numbers():
    random = Random(np, 0)
    first, second = random.random(50000), random.random(50000)
    assert stats.kstest(first, "uniform").pvalue > 0.01
    assert stats.kstest(random.normal(0, 1, 50000), "norm").pvalue > 0.01
    assert abs(np.corrcoef([first[1:], first[:-1], second[1:]]) - np.eye(3)).max() < 0.02
    assert set(random.integers(-2, 3, 1000)) == {-2, -1, 0, 1, 2}


def test_callers_in_several_threads_do_not_disturb_each_other(rng):
    pairs = floats(rng, 8, 2, 150, 150)
    expected = [product(*pair) for pair in pairs]
    with ThreadPoolExecutor(4) as pool:
        for _ in range(30):
            assert np.array_equal(list(pool.map(lambda pair: product(*pair), pairs)), expected)


def test_results_do_not_depend_on_threads_or_a_fork():
    script = """
import hashlib, os
from gatedrbm import FactoredGatedRBM, streams
def result():
    pairs = streams.random_dots("rotation", (16, 16), random_state=0)
    model = FactoredGatedRBM(n_steps=60, device="cpu", random_state=0).fit_stream(pairs)
    return hashlib.sha256(model.pairwise_distance(*pairs.sample(50)).tobytes()).hexdigest()
print(result(), flush=True)
if os.fork() == 0:
    print(result(), flush=True)
    os._exit(0)
os.wait()
"""
    found = []
    for threads in "1", "3":
        environment = os.environ | {
            "NUMBA_NUM_THREADS": threads,
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        found += subprocess.check_output(
            [sys.executable, "-Wignore", "-c", script], env=environment
        ).split()
    assert len(found) == 4
    assert len(set(found)) == 1


@pytest.mark.skipif(platform.machine() != "x86_64", reason="subnormals are slow on x86 only")
def test_decayed_weights_become_zero_and_numpy_keeps_its_subnormals():
    weight, nothing = np.full(100, 1e-37, np.float32), np.zeros((2, 100), np.float32)
    for _ in range(10):
        primitives.momentum_step(weight, *nothing, 1.0, 0.0, 0.5)
    assert not ((weight > 0) & (weight < np.finfo(np.float32).tiny)).any()
    assert (np.full(100, 1e-37, np.float32) / 1000).all()

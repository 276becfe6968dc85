"""LU and the heated rod, against the notes, SciPy and closed forms."""

import tracemalloc

import numpy as np
import pytest
import scipy.linalg

from gatedrbm import linear


def test_the_worked_example():
    lower, upper = linear.lu([[2, 1, 0], [-2, 0, -1], [2, 3, -3]])
    assert lower.tolist() == [[1, 0, 0], [-1, 1, 0], [1, 2, 1]]
    assert upper.tolist() == [[2, 1, 0], [0, 1, -1], [0, 0, -1]]
    assert linear.forward_substitution(lower, [1, 0, 1]).tolist() == [1, 1, -2]
    assert linear.lu_solve(lower, upper, [1, 0, 1]).tolist() == [-1, 3, 2]


@pytest.mark.parametrize(
    "matrix", [[[0, 1], [1, 0]], [[1e-20, 1], [1, 1]], [[0.1, 0.3, 1], [0.3, 0.9, 1], [1, 1, 1]]]
)
def test_a_zero_pivot_points_to_pivoting(matrix):
    with pytest.raises(linear.ZeroPivotError, match="plu"):
        linear.lu(matrix)
    permutation, lower, upper = linear.plu(matrix)
    np.testing.assert_allclose(permutation @ matrix, lower @ upper, atol=1e-15)


@pytest.mark.parametrize("seed", range(25))
def test_random_matrices_against_scipy(seed):
    rng, n = np.random.default_rng(seed), seed % 9 + 1
    matrix, b = rng.normal(size=(n, n)), rng.normal(size=(n, 3))
    permutation, lower, upper = linear.plu(matrix)
    ours = linear.lu(permutation @ matrix)  # with the rows exchanged first, the factors are unique
    np.testing.assert_allclose(ours, (lower, upper), atol=1e-10)
    np.testing.assert_allclose(
        linear.lu_solve(*ours, permutation @ b), scipy.linalg.solve(matrix, b)
    )


def test_a_singular_system_is_refused():
    with pytest.raises(np.linalg.LinAlgError, match="singular"):
        linear.lu_solve(*linear.lu([[1, 2], [2, 4]]), [1, 1])


def test_the_rod_converges_at_second_order():
    rods = linear.Rod(15, conductivity=2), linear.Rod(31, conductivity=2)
    coarse, fine = (
        abs(r.solve(lambda x: 24 * x**2) - (r.positions - r.positions**4)).max() for r in rods
    )
    assert coarse / fine == pytest.approx(4, rel=0.01)


def test_a_million_points_take_linear_memory():
    tracemalloc.start()
    temperatures = linear.Rod(10**6).solve(lambda x: 8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert temperatures.max() == pytest.approx(1, rel=1e-4)
    assert peak < 100 * 10**6

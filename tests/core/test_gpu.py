"""The CuPy path: on a strict stand-in everywhere, and on a real GPU where there is one."""

import shutil
import subprocess
import sys
from functools import cache
from itertools import islice

import numpy as np
import pytest
import strict_cupy

from gatedrbm import RBM, FactoredGatedRBM, GatedRBM, load, streams
from gatedrbm.backend import cuda, graphs, tracing
from gatedrbm.backend.devices import DeviceError, array_module, on_gpu, to_host

SHAPE = 6, 7
STREAMS = {
    **{name: streams.random_dots(name, SHAPE, random_state=0) for name in streams.FAMILIES},
    "subpixel": streams.random_dots("shift", SHAPE, subpixel=True, random_state=0),
    "blobs": streams.random_blobs("elastic", SHAPE, steepness=2, swell_sd=0.3, random_state=0),
    "video": streams.video_patches(
        [np.random.default_rng(0).random((4, 9, 9))], SHAPE, random_state=0
    ),
}
SMALL = {"n_steps": 8, "batch_size": 10, "random_state": 0}


@cache
def real_gpu():
    return array_module("auto") is not np


@pytest.fixture(autouse=True)
def with_our_kernels(monkeypatch):
    monkeypatch.setenv("GATEDRBM_CUDA_KERNELS", "1")


@pytest.fixture(params=["stand-in", "real GPU"])
def xp(request, monkeypatch):
    if request.param == "real GPU" and not real_gpu():
        pytest.skip("no usable GPU")
    if request.param == "stand-in":
        real_gpu()
        monkeypatch.setitem(sys.modules, "cupy", strict_cupy.StrictCupy())
    return array_module("gpu")


def assert_close(first, second, tolerance=2e-3):
    for name, weight in first.weights_.items():
        np.testing.assert_allclose(
            to_host(weight), to_host(second.weights_[name]), rtol=0, atol=tolerance, err_msg=name
        )


def test_the_stand_in_is_strict():
    array = strict_cupy.StrictCupy().ones(3)
    for mistake in (
        lambda: array + np.ones(3),
        lambda: np.asarray(array),
        lambda: array[np.arange(2)],
    ):
        with pytest.raises(TypeError):
            mistake()


def test_asking_for_a_gpu_without_one(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert array_module("auto") is np
    with pytest.raises(DeviceError, match=r"none is usable.*CuPy"):
        FactoredGatedRBM(device="gpu").fit_stream(STREAMS["shift"])


@pytest.mark.parametrize("name", STREAMS)
def test_streams_give_the_same_pairs_on_the_device(xp, name):
    for there, here in zip(STREAMS[name].batch(3, 20, xp), STREAMS[name].batch(3, 20), strict=True):
        assert on_gpu(there)
        assert there.dtype == np.float32
        np.testing.assert_allclose(to_host(there), here, atol=1e-4)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (FactoredGatedRBM, {}),
        (FactoredGatedRBM, {"output": "gaussian", "optimiser": "sgd", "mean_field": False}),
        (FactoredGatedRBM, {"method": "autoencoder", "n_static": 2, "sparsity": 0.2}),
        (FactoredGatedRBM, {"output": "gaussian", "n_gibbs": 2, "weight_decay": 0.1}),
        (FactoredGatedRBM, {"optimiser": "sgd", "mean_field": False, "centre": False}),
        (GatedRBM, {}),
    ],
)
def test_gated_models_match_the_cpu(xp, tmp_path, kind, settings):
    here, there = (kind(n_mappings=5, **SMALL, **settings, device=d) for d in ("cpu", "gpu"))
    assert_close(here.fit_stream(STREAMS["shift"]), there.fit_stream(STREAMS["shift"]))
    assert all(map(on_gpu, there.weights_.values()))
    x, y = STREAMS["shift"].fixed("test", 9)
    assert_close(here.fit(x, y), there.fit(x, y))
    there.save(tmp_path / "model")
    here, there = (load(tmp_path / "model", device) for device in ("cpu", "gpu"))
    for method in "infer", "free_energy", "pairwise_distance", "log_likelihood":
        np.testing.assert_allclose(
            getattr(there, method)(x, y), getattr(here, method)(x, y), rtol=1e-3, atol=1e-3
        )
    np.testing.assert_allclose(there.analogy(x[0], y[0], x), here.analogy(x[0], y[0], x), atol=1e-3)
    assert there.sample(x, 2).shape == x.shape
    np.testing.assert_allclose(there.ais(x[:1], 50, 50).value, here.log_partition(x[:1]), atol=0.5)


@pytest.mark.parametrize("method", ["pcd", "exact"])
def test_the_rbm_matches_the_cpu(xp, method):
    x, _ = STREAMS["shift"].fixed("test", 33)
    here, there = (RBM(n_hidden=4, method=method, **SMALL, device=d).fit(x) for d in ("cpu", "gpu"))
    assert_close(here, there)
    np.testing.assert_allclose(there.log_likelihood(x), here.log_likelihood(x), atol=0.05)


@pytest.mark.parametrize("name", sorted(STREAMS.keys() - {"diffusion"}))
def test_updates_copy_nothing(monkeypatch, name):
    monkeypatch.setitem(sys.modules, "cupy", strict_cupy.StrictCupy())
    updates = FactoredGatedRBM(n_factors=9, batch_size=10, device="gpu").updates(STREAMS[name])
    next(updates)
    strict_cupy.copies.clear()
    list(islice(updates, 10))
    assert not strict_cupy.copies


def test_the_cuda_kernels_compile(tmp_path, monkeypatch):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not installed")
    monkeypatch.setitem(sys.modules, "cupy", stand_in := strict_cupy.StrictCupy())
    FactoredGatedRBM(n_factors=9, **SMALL, device="gpu").fit_stream(STREAMS["shift"])
    (tmp_path / "all.cu").write_text(max(stand_in.sources, key=len))
    subprocess.run(["nvcc", "--ptx", "-Werror=all-warnings", "all.cu"], cwd=tmp_path, check=True)
    assert ".entry update0" in (tmp_path / "all.ptx").read_text()


def own_family(images, rng):
    return np.roll(images, rng.integers(3), axis=1)


@pytest.mark.parametrize("name", [*STREAMS, "own"])
def test_replayed_updates_match_the_cpu_on_every_stream(xp, monkeypatch, name):
    monkeypatch.setattr(graphs, "TABLE_ROWS", 3)
    pairs = STREAMS.get(name) or streams.random_dots(own_family, SHAPE, random_state=0)
    here, there = (
        FactoredGatedRBM(n_factors=9, **SMALL, device=d).fit_stream(pairs) for d in ("cpu", "gpu")
    )
    assert_close(here, there)


@pytest.mark.parametrize("tile", tracing.TILES)
def test_every_tile_multiplies_ragged_and_deep_matrices(xp, monkeypatch, tile):
    monkeypatch.setattr(tracing, "TILES", [tile])
    pairs = streams.random_dots("shift", (17, 19), random_state=0)
    settings = {"n_factors": 67, "n_mappings": 5, "optimiser": "sgd", "learning_rate": 0.1}
    here, there = (
        FactoredGatedRBM(**settings, **SMALL | {"n_steps": 2}, device=d).fit_stream(pairs)
        for d in ("cpu", "gpu")
    )
    assert_close(here, there, 1e-5)


@pytest.mark.parametrize("name", STREAMS)
def test_plain_cupy_trains_without_our_kernels(xp, monkeypatch, name):
    monkeypatch.setenv("GATEDRBM_CUDA_KERNELS", "0")
    monkeypatch.delattr(cuda, "compiled")
    here, there = (
        FactoredGatedRBM(n_factors=9, **SMALL, device=d).fit_stream(STREAMS[name])
        for d in ("cpu", "gpu")
    )
    assert_close(here, there)
    pairs = STREAMS[name].sample(4)
    np.testing.assert_allclose(
        there.pairwise_distance(*pairs), here.pairwise_distance(*pairs), rtol=0.01
    )


def test_a_resumed_run_is_identical(xp, tmp_path):
    whole, broken = (FactoredGatedRBM(n_factors=9, **SMALL, device="gpu") for _ in range(2))
    whole.fit_stream(STREAMS["shift"])
    list(islice(broken.updates(STREAMS["shift"]), 3))
    broken.save(tmp_path / "model", resumable=True)
    resumed = load(tmp_path / "model", "gpu")
    list(resumed.updates(STREAMS["shift"], resume=True))
    assert_close(whole, resumed, 0)


@pytest.mark.parametrize("name", ["shift", "rotation", "blobs", "video"])
def test_long_runs_on_a_gpu_repeat_exactly(name):
    """A missing dependency between kernels would show as a race."""
    if not real_gpu():
        pytest.skip("no usable GPU")
    first, second = (
        FactoredGatedRBM(n_steps=3000, random_state=0, device="gpu").fit_stream(STREAMS[name])
        for _ in range(2)
    )
    assert_close(first, second, 0)

"""The CuPy path: on a strict stand-in everywhere, and on a real GPU where there is one."""

import ctypes
import shutil
import subprocess
import sys
from functools import cache
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import strict_cupy

from gatedrbm import RBM, FactoredGatedRBM, GatedRBM, load, streams
from gatedrbm.backend import cuda, graphs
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
HOST_SHIM = """
#include <math.h>
#define __global__
#define __device__
static struct { int x; } blockIdx, threadIdx, blockDim;
extern "C" void become(int block, int thread, int size) {
    blockIdx.x = block; threadIdx.x = thread; blockDim.x = size;
}
"""


@cache
def real_gpu():
    return array_module("auto") is not np


@pytest.fixture(params=["stand-in", "real GPU"])
def xp(request, monkeypatch):
    if request.param == "real GPU" and not real_gpu():
        pytest.skip("no usable GPU")
    if request.param == "stand-in":
        real_gpu()
        monkeypatch.setitem(sys.modules, "cupy", strict_cupy.StrictCupy())
    return array_module("gpu")


def assert_close(first, second):
    for name, weight in first.weights_.items():
        np.testing.assert_allclose(
            to_host(weight), to_host(second.weights_[name]), atol=2e-3, err_msg=name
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


def test_the_cuda_kernels_compile(tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not installed")
    (tmp_path / "kernels.cu").write_text(cuda.SOURCE)
    subprocess.run(
        ["nvcc", "--ptx", "-Werror=all-warnings", "kernels.cu"], cwd=tmp_path, check=True
    )
    assert (tmp_path / "kernels.ptx").read_text().count(".entry") == cuda.SOURCE.count("__global__")


@pytest.mark.parametrize("optimiser", ["adam", "sgd"])
def test_a_recorded_update_replays_as_later_ones(tmp_path, monkeypatch, optimiser):
    """The CUDA kernels run on the host here. A replay is the recorded step with fresh slots."""
    if not shutil.which("c++"):
        pytest.skip("no C++ compiler")
    source, library = Path(tmp_path, "kernels.cpp"), Path(tmp_path, "kernels.so")
    source.write_text(HOST_SHIM + cuda.SOURCE)
    subprocess.run(["c++", "-shared", "-fPIC", source, "-o", library], check=True)
    monkeypatch.setitem(sys.modules, "cupy", strict_cupy.StrictCupy(ctypes.CDLL(str(library))))
    monkeypatch.setenv("GATEDRBM_GPU_GRAPH", "1")
    here, there = (
        FactoredGatedRBM(
            n_factors=7, n_mappings=5, optimiser=optimiser, weight_decay=0.1, **SMALL, device=d
        )
        for d in ("cpu", "gpu")
    )
    replayed = []

    class Emulated(graphs.Graph):
        def __init__(self, xp, update, step):
            def recorded(step):
                if self._step is None:  # a capture computes nothing
                    arrays = [*there.weights_.values(), *there.trainer_.memory.values()]
                    before = [array.get() for array in arrays]
                    update(step)
                    for array, values in zip(arrays, before, strict=True):
                        array.set(values)
                else:
                    update(step)

            def launch(stream):
                self._slots, token = [], graphs.recording.set(self)
                update(step)
                graphs.recording.reset(token)
                replayed.append(step)

            super().__init__(xp, recorded, step)
            self._graph = SimpleNamespace(launch=launch)

    monkeypatch.setattr(graphs, "Graph", Emulated)
    assert_close(here.fit_stream(STREAMS["shift"]), there.fit_stream(STREAMS["shift"]))
    assert replayed == [1] * 6


@pytest.mark.parametrize("name", ["shift", "rotation", "blobs"])
def test_a_cuda_graph_trains_as_plain_cupy_does(monkeypatch, name):
    if not real_gpu():
        pytest.skip("no usable GPU")
    plain = FactoredGatedRBM(**SMALL, device="gpu").fit_stream(STREAMS[name])
    monkeypatch.setenv("GATEDRBM_GPU_GRAPH", "1")
    assert_close(plain, FactoredGatedRBM(**SMALL, device="gpu").fit_stream(STREAMS[name]))

"""The same model in JAX and in PyTorch: float32, centred, mean-field CD-1, Adam.

The mathematics is written once, for either library. Peers start from our weights, and get their
pairs ready-made in memory.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from gatedrbm import FactoredGatedRBM
from gatedrbm.backend.devices import to_host

type Weights = dict[str, Any]


def update(
    xp: Any,
    sigmoid: Any,
    state: Any,
    x: Any,
    y: Any,
    noise: Any,
    rate: float,
    beta: float,
    offsets: Any,
) -> Any:
    w, mean, square, step = state
    x, yc = x - offsets["input"], y - offsets["output"]
    fx, fy = x @ w["input"], yc @ w["output"]
    h = sigmoid((fx * fy) @ w["hidden"].T + w["hidden_bias"])
    sampled = xp.where(noise < h, 0.5, -0.5) @ w["hidden"]
    model_y = sigmoid((fx * sampled) @ w["output"].T + w["output_bias"])
    model_yc = model_y - offsets["output"]
    model_fy = model_yc @ w["output"]
    model_h = sigmoid((fx * model_fy) @ w["hidden"].T + w["hidden_bias"])
    # Both phases in one product, which is faster than two.
    hs = xp.concatenate([h, model_h]) - 0.5
    fhs = hs @ w["hidden"]
    fh, model_fh = fhs[: len(x)], fhs[len(x) :]
    gradient = {
        "input": x.T @ (fy * fh - model_fy * model_fh),
        "output": xp.concatenate([yc, model_yc]).T @ xp.concatenate([fx * fh, -fx * model_fh]),
        "hidden": hs.T @ xp.concatenate([fx * fy, -fx * model_fy]),
        "output_bias": (y - model_y).sum(0),
        "hidden_bias": (h - model_h).sum(0),
    }
    step = step + 1
    size = rate * xp.sqrt(1 - 0.999**step) / (1 - beta**step)
    mean = {k: beta * mean[k] + (1 - beta) * g for k, g in gradient.items()}
    square = {k: 0.999 * square[k] + 0.001 * g * g for k, g in gradient.items()}
    w = {k: w[k] + size * mean[k] / (xp.sqrt(square[k]) + 1e-8) for k in gradient}
    return w, mean, square, step


def errors(sigmoid: Any, w: Weights, fx: Any, fy: Any, y: Any) -> Any:
    """Of rebuilding each y (n, pixels) from each source fx (m, factors): (n, m)."""
    h = sigmoid((fx * fy[:, None]) @ w["hidden"].T + w["hidden_bias"])
    rebuilt = sigmoid((fx * ((h - 0.5) @ w["hidden"])) @ w["output"].T + w["output_bias"])
    return ((rebuilt - y[:, None]) ** 2).sum(2)


class Peer:
    """Subclasses give `place`, `trainer` and `distances`."""

    place: Callable[[np.ndarray], Any]

    def __init__(self, model: FactoredGatedRBM) -> None:
        self.model, self.offsets = model, dict(model.offsets_)
        self.rate = model.trainer_.learning_rate
        start = {name: to_host(weight) for name, weight in model.weights_.items()}
        banks = ({name: self.place(scale * w) for name, w in start.items()} for scale in (1, 0, 0))
        self.state = (*banks, self.place(np.zeros((), np.float32)))

    def as_model(self) -> FactoredGatedRBM:
        """Its weights in our class, so that one scorer serves all."""
        scored = FactoredGatedRBM(**self.model.get_params() | {"device": "cpu"})
        vars(scored).update({k: v for k, v in vars(self.model).items() if k.endswith("_")})
        weights = {k: w.cpu() if hasattr(w, "cpu") else w for k, w in self.state[0].items()}
        scored.weights_ = {name: np.array(weight) for name, weight in weights.items()}
        return scored

    def responses(self, a: np.ndarray, b: np.ndarray) -> tuple[Any, Any, Any]:
        w, (x, y) = self.state[0], (self.place(rows.reshape(len(rows), -1)) for rows in (a, b))
        return (
            (x - self.offsets["input"]) @ w["input"],
            (y - self.offsets["output"]) @ w["output"],
            y,
        )


class Jax(Peer):
    def __init__(self, model: FactoredGatedRBM, device: str) -> None:
        self.jax = import_module("jax")
        self.jax.config.update("jax_default_matmul_precision", "highest")
        self.place = self.jax.numpy.asarray
        super().__init__(model)
        jax, self.key = self.jax, self.jax.random.key(0)

        def one(state: Any, batch: Any) -> Any:
            x, y, key = batch
            noise = jax.random.uniform(key, (len(x), model.n_mappings))
            return update(
                jax.numpy,
                jax.nn.sigmoid,
                state,
                x,
                y,
                noise,
                self.rate,
                model.momentum,
                self.offsets,
            ), None

        @partial(jax.jit, donate_argnums=0)
        def scan(state: Any, key: Any, xs: Any, ys: Any) -> Any:
            keys = jax.random.split(key, len(xs) + 1)
            return jax.lax.scan(one, state, (xs, ys, keys[1:]))[0], keys[0]

        @partial(jax.jit, static_argnums=4)
        def distances(w: Weights, fx: Any, fy: Any, y: Any, block: int) -> Any:
            blocks = fy.reshape(-1, block, fy.shape[1]), y.reshape(-1, block, y.shape[1])
            return jax.lax.map(lambda rows: errors(jax.nn.sigmoid, w, fx, *rows), blocks)

        self._scan, self._distances = scan, distances

    def train(self, xs: Any, ys: Any) -> None:
        self.state, self.key = self.jax.block_until_ready(self._scan(self.state, self.key, xs, ys))

    def distances(self, a: np.ndarray, b: np.ndarray, block: int) -> np.ndarray:
        found = self._distances(self.state[0], *self.responses(a, b), block)
        return np.asarray(found).reshape(len(b), len(a)).T


class Torch(Peer):
    def __init__(self, model: FactoredGatedRBM, device: str, compiled: bool = False) -> None:
        self.torch = torch = import_module("torch")
        self.device = "cuda" if device == "gpu" else "cpu"
        self.place = partial(torch.tensor, device=self.device)
        super().__init__(model)

        def one(state: Any, x: Any, y: Any) -> None:
            noise = torch.rand(len(x), model.n_mappings, device=self.device)
            *banks, step = update(
                torch, torch.sigmoid, state, x, y, noise, self.rate, model.momentum, self.offsets
            )
            for old, new in zip(state, banks, strict=False):  # in place, as a CUDA graph needs
                for name in old:
                    old[name].copy_(new[name])
            state[3].copy_(step)

        self._one, self._errors = one, partial(errors, torch.sigmoid)
        if compiled:
            torch.compiler.reset()
            self._one, self._errors = (torch.compile(f, dynamic=False) for f in (one, self._errors))
        self._graphs: dict[int, Any] = {}

    def train(self, xs: Any, ys: Any) -> None:
        def all_batches() -> None:
            for x, y in zip(xs, ys, strict=True):
                self._one(self.state, x, y)

        if self.device == "cpu":
            return all_batches()
        if id(xs) not in self._graphs:
            all_batches()
            self._graphs[id(xs)] = self.torch.cuda.CUDAGraph()
            with self.torch.cuda.graph(self._graphs[id(xs)]):
                all_batches()
        self._graphs[id(xs)].replay()
        return self.torch.cuda.synchronize()

    def distances(self, a: np.ndarray, b: np.ndarray, block: int) -> np.ndarray:
        fx, fy, y = self.responses(a, b)
        blocks = zip(fy.split(block), y.split(block), strict=True)
        return (
            self.torch.cat([self._errors(self.state[0], fx, *rows) for rows in blocks])
            .cpu()
            .numpy()
            .T
        )


PEERS: dict[str, Any] = {
    "jax": Jax,
    "torch": Torch,
    "torch-compiled": partial(Torch, compiled=True),
}

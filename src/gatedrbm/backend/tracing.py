"""Turning an update, as the models write it, into a few CUDA kernels.

The models are handed `Traced` matrices, on which arithmetic only builds a C expression. Each
matrix product becomes one kernel, which evaluates its operands' expressions as it loads them, and
ends with the sigmoid or the optimiser's step that follows it. Nothing is launched here.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gatedrbm.backend.devices import Array, module_of

TILES = (64, 64), (32, 32), (16, 32), (16, 16)
ENOUGH_BLOCKS = 160  # a larger tile loads less, but only pays while it leaves the GPU filled

type Operand = Any  # a Traced, an array on the device, or a float


@dataclass
class Kernel:
    """A CUDA kernel for `cuda.THREADS` threads a block, and the arrays that it depends on."""

    code: str = ""  # all that follows its name
    n_blocks: int = 0
    arguments: list[Any] = field(default_factory=list)
    writes: list[Array] = field(default_factory=list)

    def name(self, value: Array | float) -> str:
        """What its code calls an array or a number."""
        if not any(value is argument for argument in self.arguments):
            self.arguments.append(value)
        return f"a{next(i for i, argument in enumerate(self.arguments) if argument is value)}"


@dataclass(eq=False)
class Traced:
    """A matrix whose element (r, c) is `formula` of the `parts`, or else a sum of products."""

    kernels: list[Kernel]  # of the whole update, in order
    shape: tuple[int, int]
    formula: str = "{}"
    parts: Sequence[Operand] = ()
    products: Sequence[tuple[Operand, Operand]] = ()  # those that no kernel has computed yet
    is_flipped: bool = False

    __array_ufunc__ = None  # makes arrays leave arithmetic to this class

    def __len__(self) -> int:
        return self.shape[0]

    def __add__(self, other: Operand) -> Traced:
        return self.then("({} + {})", other)

    def __sub__(self, other: Operand) -> Traced:
        return self.then("({} - {})", other)

    def __mul__(self, other: Operand) -> Traced:
        return self.then("({} * {})", other)

    def __neg__(self) -> Traced:
        return self.then("(-{})")

    @property
    def T(self) -> Traced:
        flipped = self.then("{}")
        flipped.shape, flipped.is_flipped = self.shape[::-1], True
        return flipped

    def then(self, formula: str, *others: Operand) -> Traced:
        parts = self, *others
        return Traced(self.kernels, self.shape, formula, [_computed(part) for part in parts])

    def compute(self, formula: str, *others: Operand) -> Traced:
        """A stored `formula` of this matrix and others, by the kernel of its products."""
        out = module_of(self).empty(self.shape, np.float32)
        self.finish("{1} = " + formula.format("{0}", "{2}"), [out], *others)
        return Traced(self.kernels, self.shape, parts=[out])

    def finish(self, statement: str, writes: list[Array], *others: Operand) -> None:
        """Add a kernel that runs `statement` on each element of (self, *writes, *others)."""
        kernel, (height, width) = Kernel(writes=writes), self.shape
        for rows, columns in TILES:
            kernel.n_blocks = -(-height // rows) * -(-width // columns)
            if kernel.n_blocks >= ENOUGH_BLOCKS:
                break
        code = f"Tile<{height}, {width}, {rows}, {columns}> tile;\n"
        for left, right in self.products:
            loads = (
                f"[=](int r, int c) {{ return {_element(m, kernel)}; }}" for m in (left, right)
            )
            layout = f"{right.shape[0]}, {int(_is_by_rows(left))}, {int(not _is_by_rows(right))}"
            code += f"tile.add<{layout}>({', '.join(loads)});\n"
        elements = (_element(value, kernel) for value in (*writes, *others))
        statement = statement.format("total", *elements)
        code += f"tile.finish([=](int r, int c, float total) {{ {statement}; }});\n"
        parameters = (f"{_c_type(value)} {kernel.name(value)}" for value in kernel.arguments)
        kernel.code = f"({', '.join(parameters)}) {{\n{code}}}\n"
        self.kernels.append(kernel)


# The forms of `product` and of the primitives that take a traced matrix


def product(left: Traced, right: Operand, onto: Traced | None = None) -> Traced:
    products = [*(onto.products if onto else ()), (_computed(left), _computed(right))]
    return Traced(left.kernels, (len(left), right.shape[1]), products=products)


def sigmoid(inputs: Traced, bias: Array) -> Traced:
    return inputs.compute("logistic({} + {})", bias)


def bernoulli(probabilities: Traced, key: Array) -> Traced:
    return probabilities.then(f"({{}} > uniform({{}}, @r * {probabilities.shape[1]} + @c))", key)


def column_gaps(first: Traced, second: Traced) -> Traced:
    return product(Traced(first.kernels, (1, len(first)), "1.0f"), first - second)


def momentum_step(weight: Array, gradient: Traced, velocity: Array, *rates: Operand) -> None:
    gradient.finish("momentum_update({}, {}, {}, {}, {}, {})", [weight, velocity], *rates)


def adam_step(weight: Array, gradient: Traced, mean: Array, square: Array, *rates: Operand) -> None:
    gradient.finish("adam_update({}, {}, {}, {}, {}, {}, {})", [weight, mean, square], *rates)


def _computed(value: Operand) -> Operand:
    """Products are stored at their first use in an expression, and so are computed once."""
    if isinstance(value, Traced) and value.products:
        value.parts, value.products = value.compute("{}").parts, ()
    return value


def _element(value: Operand, kernel: Kernel, r: str = "r", c: str = "c") -> str:
    """C for one element. Vectors and scalars broadcast."""
    if isinstance(value, Traced):
        r, c = (c, r) if value.is_flipped else (r, c)
        parts = (_element(part, kernel, r, c) for part in value.parts)
        return "float(" + value.formula.replace("@r", r).replace("@c", c).format(*parts) + ")"
    if isinstance(value, float):
        return kernel.name(value)
    steps = zip((c, r), value.strides[::-1], strict=False)
    return f"{kernel.name(value)}[{' + '.join(f'{i} * {size // 4}' for i, size in steps) or 0}]"


def _is_by_rows(value: Operand) -> bool:
    """Whether the elements of a row are neighbours in memory."""
    if isinstance(value, Traced):
        return not value.parts or _is_by_rows(value.parts[0]) != value.is_flipped
    return value.strides[-1] == 4


def _c_type(value: Array | float) -> str:
    if isinstance(value, float):
        return "float"
    return "Key*" if value.dtype == np.uint64 else "float* __restrict__"

"""log Z, the log of the sum of exp(-E) over all outputs and hidden units, for one input.

`x` is a function that gives the input repeated n times.
"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from gatedrbm.backend.devices import Array, module_of, to_host
from gatedrbm.backend.random import Random
from gatedrbm.backend.states import States
from gatedrbm.models.machine import BoltzmannMachine
from gatedrbm.models.units import Binary

MOST_ENUMERATED = 25  # units; each further one doubles the time
BLOCK_BITS = 9


class Estimate(NamedTuple):
    value: Array
    error: Array  # one standard error


class Block(NamedTuple):
    """Some states of one layer, the other layer's means given each, and log of p(state) Z."""

    y: Callable[[], States]
    h: Callable[[], States]
    log_weights: Array


def enumerated[Input](
    machine: BoltzmannMachine[Input], x: Callable[[int], Input]
) -> Iterator[Block]:
    """Every state of the smaller layer. The other is summed out in closed form."""
    bias = machine.weights_["output_bias"]
    n_outputs, n_hidden = bias.size, machine.weights_["hidden_bias"].size
    by_outputs = machine.units is Binary and n_outputs < n_hidden
    n_units = n_outputs if by_outputs else n_hidden
    if n_units > MOST_ENUMERATED:
        raise ValueError(
            f"An exact answer sums over 2**{n_units} states, and the limit is "
            f"2**{MOST_ENUMERATED}. Estimate it with method='ais', or use fewer hidden units."
        )
    xp, size = module_of(bias), 2 ** min(n_units, BLOCK_BITS)
    inputs = x(size)

    def block(start: int) -> Block:
        bits = (xp.arange(start, start + size)[:, None] >> xp.arange(n_units)) & 1
        given = machine.states("output" if by_outputs else "hidden", bits.astype(bias.dtype))
        if by_outputs:
            weights = -machine.free_energies(inputs, given)
            return Block(lambda: given, lambda: machine.hidden_means(inputs, given), weights)
        weights = -machine.hidden_free_energies(inputs, given)
        return Block(lambda: machine.output_means(inputs, given), lambda: given, weights)

    return map(block, range(0, 2**n_units, size))


def exact[Input](machine: BoltzmannMachine[Input], x: Callable[[int], Input]) -> float:
    blocks = (to_host(block.log_weights).astype(np.float64) for block in enumerated(machine, x))
    return float(logsumexp([np.log(np.exp(w - w.max()).sum()) + w.max() for w in blocks]))


def annealed[Input](
    machine: BoltzmannMachine[Input],
    x: Callable[[int], Input],
    random: Random,
    n_chains: int,
    n_temperatures: int,
) -> Estimate:
    """Annealed importance sampling (Neal, 2001), from independent units to the model.

    The error comes from the spread of the chains. Like the estimate, it cannot know of a mode
    that no chain finds.
    """
    if n_chains < 2 or n_temperatures < 1:
        raise ValueError("AIS needs at least 2 chains and 1 temperature.")
    units, inputs, xp, offsets = machine.units, x(n_chains), random.xp, machine.offsets_
    output_bias, hidden_bias = (machine.weights_[f"{n}_bias"] for n in ("output", "hidden"))
    # The path starts from fair hidden units and independent outputs, for which Z is known.
    # A centred model knows the data's mean, which is the best such start.
    mean, start = to_host(offsets["output"]), output_bias
    if units is Binary and mean.any():
        start = xp.asarray(np.broadcast_to(Binary.bias_for(mean), start.shape).astype(start.dtype))

    def log_density(beta: float, y: States, drive: Array) -> Array:
        own = units.energy(y.values, start + beta * (output_bias - start))
        return Binary.log_sum(beta * drive, beta * hidden_bias, offsets["hidden"]) - own

    def outputs(beta: float, drive: Array) -> States:
        means = units.mean(drive, start + beta * (output_bias - start))
        return machine.states("output", units.sample(means, random))

    silence = xp.zeros((n_chains, start.size), start.dtype)
    log_weights = units.log_sum(silence, start, 0.0).astype(np.float64)
    log_weights += hidden_bias.size * math.log(2)
    y = outputs(0, silence)
    for previous, beta in pairwise(np.linspace(0, 1, n_temperatures + 1).tolist()):
        drive = machine.hidden_input(inputs, y)
        log_weights += log_density(beta, y, drive) - log_density(previous, y, drive)
        h = Binary.sample(Binary.mean(beta * drive, beta * hidden_bias), random)
        y = outputs(beta, beta * machine.output_input(inputs, machine.states("hidden", h)))
    found = to_host(log_weights)
    value = float(logsumexp(found)) - math.log(n_chains)
    return Estimate(value, float(np.exp(found - value).std(ddof=1)) / math.sqrt(n_chains))


def log_partition[Input](
    machine: BoltzmannMachine[Input], x: Callable[[int], Input], method: str, random: Random
) -> float:
    if method not in ("exact", "ais"):
        raise ValueError(f"method must be 'exact' or 'ais', not {method!r}.")
    return exact(machine, x) if method == "exact" else annealed(machine, x, random, 100, 2000).value

"""Measures of what filters (n, height, width) look like. Shares run from 0 to 1."""

from typing import NamedTuple

import numpy as np
from scipy.fft import dstn

from gatedrbm.backend.primitives import resample
from gatedrbm.streams.warps import zoom

PADDING = 4  # gratings need not wrap round, so frequencies are searched more finely than the DFT's


class Gratings(NamedTuple):
    """The grating that fits each filter best."""

    share: np.ndarray  # of the filter's energy
    frequency: np.ndarray  # (n, 2), in cycles a patch down and across
    phase: np.ndarray  # degrees, at the centre of the patch


def best_gratings(filters: np.ndarray) -> Gratings:
    """Least-squares fits of a cos(w . p) + b sin(w . p), over all frequencies w."""
    n, height, width = filters.shape
    size = PADDING * height, PADDING * width
    down, across = np.meshgrid(np.fft.fftfreq(size[0]), np.fft.rfftfreq(size[1]), indexing="ij")
    # With positions p taken from the centre, the cosine and the sine are orthogonal.
    recentre = np.exp(1j * np.pi * (down * (height - 1) + across * (width - 1)))
    spectra = (np.fft.rfft2(filters, size) * recentre).reshape(n, -1)
    doubled = _cosine_sum(2 * down, height) * _cosine_sum(2 * across, width)
    cos_norm, sin_norm = ((height * width + sign * doubled.ravel()) / 2 + 1e-6 for sign in (1, -1))
    explained = spectra.real**2 / cos_norm + spectra.imag**2 / sin_norm
    best = explained.argmax(axis=1)
    peak = spectra[np.arange(n), best]
    return Gratings(
        share=explained.max(axis=1) / energies(filters),
        frequency=np.stack([down.ravel()[best] * height, across.ravel()[best] * width], axis=1),
        phase=np.degrees(np.arctan2(peak.imag / sin_norm[best], peak.real / cos_norm[best])),
    )


def _cosine_sum(frequencies: np.ndarray, side: int) -> np.ndarray:
    positions = np.arange(side) - (side - 1) / 2
    return np.asarray(np.cos(2 * np.pi * frequencies[..., None] * positions).sum(axis=-1))


def compare(first: Gratings, second: Gratings) -> tuple[np.ndarray, np.ndarray]:
    """For all pairs [i, j]: whether the frequencies agree to half a cycle, and whether the
    gratings are also in quadrature, 90 +- 22.5 degrees apart (by chance, a quarter are)."""
    agree = np.zeros((len(first.share), len(second.share)), bool)
    quadrature = agree.copy()
    for sign in (1, -1):  # (w, phase) and (-w, -phase) are the same grating
        same = abs(first.frequency[:, None] - sign * second.frequency).max(axis=2) < 0.5
        apart = (first.phase[:, None] - sign * second.phase) % 180
        agree |= same
        quadrature |= same & (abs(apart - 90) <= 22.5)
    return agree, quadrature


def coverage(gratings: Gratings, shape: tuple[int, ...]) -> float:
    """The share of the DFT's frequencies, zero aside, that hold over half of some filter."""
    covered = np.zeros(shape, bool)
    for sign in (1, -1):
        down, across = np.rint(sign * gratings.frequency[gratings.share > 0.5]).astype(int).T
        covered[down % shape[0], across % shape[1]] = True
    return float(covered.ravel()[1:].mean())


def angular_shares(filters: np.ndarray) -> np.ndarray:
    """(n, frequencies): how the energy in the inscribed disc divides over 0, 1, 2, ... cycles a
    turn. A circular harmonic has it all in one place, and a set of rings has it at 0."""
    n, height, width = filters.shape
    radii = np.arange(0.5, (min(height, width) - 1) / 2 + 0.01, 0.5)[:, None]
    angles = np.linspace(0, 2 * np.pi, 8 * min(height, width), endpoint=False)
    rows, columns = (
        np.tile((side - 1) / 2 + radii * wave(angles), (n, 1, 1)).astype(np.float32)
        for side, wave in ((height, np.sin), (width, np.cos))
    )
    rings = resample(np.ascontiguousarray(filters, np.float32), rows, columns, False)
    power = (abs(np.fft.rfft(rings)) ** 2 * radii).sum(axis=1)  # a ring's area grows with radius
    power[:, 1:] *= 2  # for the negative frequencies
    return np.asarray(power / (power.sum(axis=1, keepdims=True) + 1e-30))


def radial_share(filters: np.ndarray) -> np.ndarray:
    """How much of a filter's change runs along the radius. Rings and arcs about the centre give
    1, spokes 0, and noise a half."""
    # Differences across each 2x2 block, which place both slopes at the same point.
    down, right = np.diff(filters, axis=1), np.diff(filters, axis=2)
    down, right = down[:, :, 1:] + down[:, :, :-1], right[:, 1:] + right[:, :-1]
    rows, columns = np.indices(down.shape[1:])
    angles = np.arctan2(rows - rows.mean(), columns - columns.mean())
    outwards = down * np.sin(angles) + right * np.cos(angles)
    return np.asarray(energies(outwards) / (energies(down) + energies(right)))


def rescaled_correlation(inputs: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """The size of each output filter's correlation with its input filter, at the best scale.

    Its sign means nothing: the factor's third filter can absorb it.
    """
    inputs, best = np.ascontiguousarray(inputs, np.float32), np.zeros(len(inputs))
    for factor in np.geomspace(0.5, 2, 41):
        scaled = zoom(inputs, np.full(len(inputs), factor))
        a, b = (bank - bank.mean(axis=(1, 2), keepdims=True) for bank in (scaled, outputs))
        best = np.maximum(best, abs((a * b).sum(axis=(1, 2))) / np.sqrt(energies(a) * energies(b)))
    return best


def stronger_half(filters: np.ndarray) -> np.ndarray:
    """The share of energy in the top or the bottom half, whichever has more."""
    top = energies(filters[:, : filters.shape[1] // 2]) / energies(filters)
    return np.asarray(np.maximum(top, 1 - top))


def eigenspace_share(filters: np.ndarray) -> np.ndarray:
    """The share of energy in one eigenspace of the Laplacian with zero edges.

    Its eigenvectors are products of sines. Those of equal eigenvalue may mix freely.
    """
    power = dstn(filters, type=1, axes=(1, 2), norm="ortho").reshape(len(filters), -1) ** 2
    down, across = (np.cos(np.pi * np.arange(1, n + 1) / (n + 1)) for n in filters.shape[1:])
    eigenvalues = np.round(4 - 2 * (down[:, None] + across), 9).ravel()
    spaces = eigenvalues[:, None] == np.unique(eigenvalues)
    return (power @ spaces).max(axis=1) / energies(filters)


def locality(filters: np.ndarray) -> np.ndarray:
    """The most energy that a window of half the height and width holds; a quarter if it is even."""
    window = [side // 2 for side in filters.shape[1:]]
    sums = np.lib.stride_tricks.sliding_window_view(filters**2, window, (1, 2)).sum(axis=(3, 4))
    return sums.max(axis=(1, 2)) / energies(filters)


def energies(filters: np.ndarray) -> np.ndarray:
    return np.asarray((filters.astype(np.float64) ** 2).sum(axis=(1, 2)) + 1e-30)

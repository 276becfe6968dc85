"""Reading percepts: distributions (..., directions) over evenly spaced directions of motion."""

import numpy as np

GRID = np.arange(0, 360, 0.25)  # degrees
SMOOTHING_SD = 4  # degrees
FOUND_WITHIN = 22.5  # degrees


def directions(count: int) -> np.ndarray:
    return np.arange(count) * 360 / count


def apart(first: np.ndarray, second: np.ndarray | float) -> np.ndarray:
    """The angle between directions, from 0 to 180 degrees."""
    return np.asarray(abs((first - second + 180) % 360 - 180))


def separation(percepts: np.ndarray, bisectors: np.ndarray) -> float:
    """The perceived angle between two motions, from percepts (bisectors, trials, directions).

    All trials are averaged about their bisector before the peak is sought, and a single bump
    gives zero. Splitting a bump, or keeping only the trials with two modes, would fake repulsion.
    """
    angles = directions(percepts.shape[-1])
    aligned = sum(
        np.interp(GRID + bisector, angles, mean, period=360)
        for bisector, mean in zip(bisectors, percepts.mean(axis=1), strict=True)
    )
    bell = np.exp(-0.5 * (apart(GRID, 0) / SMOOTHING_SD) ** 2)
    # The real part of a spectrum is that of the profile folded about the bisector.
    profile = np.fft.irfft(np.fft.rfft(aligned).real * np.fft.rfft(bell).real)
    return float(2 * GRID[profile[: len(GRID) // 2 + 1].argmax()])


def finds_both(percepts: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether the two highest local peaks of each percept lie at its two true directions."""
    is_peak = (percepts > np.roll(percepts, 1, -1)) & (percepts >= np.roll(percepts, -1, -1))
    highest = np.where(is_peak, percepts, -np.inf).argsort(axis=-1)[..., -2:]
    modes = directions(percepts.shape[-1])[highest]
    found = [(apart(modes, true[..., None]) <= FOUND_WITHIN).any(-1) for true in (first, second)]
    return np.asarray(found[0] & found[1] & (is_peak.sum(axis=-1) >= 2))


def classify_tuning(curves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of the units (units, directions) are indifferent, and which tuned to one direction.

    An indifferent unit's mean activity varies by under 0.1. A tuned one varies by more, and is
    above half its height on one arc, of at most 90 degrees.
    """
    low, high = curves.min(axis=1, keepdims=True), curves.max(axis=1, keepdims=True)
    indifferent = (high - low)[:, 0] < 0.1
    above = curves > (low + high) / 2
    one_arc = (above & ~np.roll(above, 1, axis=1)).sum(axis=1) == 1
    return indifferent, ~indifferent & one_arc & (above.mean(axis=1) <= 0.25)

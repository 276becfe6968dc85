"""The one way in which results over seeds become an interval."""

import math
from collections.abc import Sequence

from scipy.special import stdtrit


def interval(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean, and the ends of its 95% Student interval. One value is its own interval."""
    n, mean = len(values), sum(values) / len(values)
    if n == 1 or not math.isfinite(mean):
        return mean, min(values), max(values)
    variance = sum((value - mean) ** 2 for value in values) / (n - 1)
    reach = float(stdtrit(n - 1, 0.975)) * math.sqrt(variance / n)
    return mean, mean - reach, mean + reach

"""One clock for all contestants."""

import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

REPEATS = 7
PAUSE = 0.03  # seconds, for one contestant's spinning threads to sleep before the next starts


def race(
    case: str, contestants: dict[str, Callable[[], object]], per: float = 1, repeats: int = REPEATS
) -> Iterator[dict[str, Any]]:
    """Warm each up, then time them in turn. Times are divided by `per`."""
    seconds: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(1 + repeats):
        for name, contestant in contestants.items():
            time.sleep(PAUSE)
            started = time.perf_counter()
            contestant()
            seconds[name].append((time.perf_counter() - started) / per)
    for name, times in seconds.items():
        yield row(case, name, times[1:])


def row(case: str, name: str, times: list[float], note: str = "") -> dict[str, Any]:
    spread = {"seconds": statistics.median(times), "low": min(times), "high": max(times)}
    return {"case": case, "contestant": name, **spread, "note": note}

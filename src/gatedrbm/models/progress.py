"""A progress bar where someone is watching: in a terminal or a notebook."""

import sys
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec


def finish(updates: Iterable[int], total: int, verbose: bool | None) -> None:
    is_watched = (sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
    if verbose is None:  # the numeric core does not depend on tqdm
        verbose = bool(is_watched and find_spec("tqdm"))
    if verbose:
        tqdm = import_module("tqdm.auto" if find_spec("ipywidgets") else "tqdm").tqdm
        pause = 0.1 if is_watched else 10  # seconds; a log keeps every redrawing
        updates = tqdm(updates, "training", total, unit=" updates", mininterval=pause)
    for _ in updates:
        pass

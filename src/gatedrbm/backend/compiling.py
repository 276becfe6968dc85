"""How this package uses Numba."""

from contextlib import suppress
from pathlib import Path

from numba import njit

# Everything but the assumption that no NaN or infinity occurs: divergence has to stay visible.
OPTIONS = {"fastmath": {"reassoc", "contract", "arcp", "nsz", "afn"}, "error_model": "numpy"}
kernel = njit(cache=True, nogil=True, **OPTIONS)
inline = njit(inline="always", **OPTIONS)

# Numba notices an edit to a kernel's own file, but not to the files that it draws on.
_HERE = Path(__file__).parent
_EDITED = max(
    (_HERE / f"{name}.py").stat().st_mtime for name in ("compiling", "crew", "formulas", "simd")
)
for _index in _HERE.glob("__pycache__/*.nbi"):
    with suppress(OSError):
        if _index.stat().st_mtime < _EDITED:
            _index.unlink()

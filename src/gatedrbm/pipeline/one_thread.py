"""Import this before NumPy. Jobs run side by side, a core each, and one thread also keeps the sums
of BLAS independent of --cores."""

import os

for library in ("OPENBLAS", "OMP", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

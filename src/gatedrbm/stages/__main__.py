"""`python -m gatedrbm.stages JOB`: what every Snakemake rule runs."""

import os
import sys

from gatedrbm.pipeline.worker import run

# Jobs run side by side, a core each. One thread also keeps sums independent of --cores.
for library in ("OPENBLAS", "OMP", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
sys.exit(run(sys.argv[1]))

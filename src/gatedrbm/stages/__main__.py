"""`python -m gatedrbm.stages JOB`: carry out a job's order by hand, from the run's folder."""

import sys

from gatedrbm.pipeline import one_thread  # noqa: F401
from gatedrbm.pipeline.worker import run

sys.exit(run(sys.argv[1]))

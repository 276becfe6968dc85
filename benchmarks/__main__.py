"""`./run bench [SUITE...]`: writes benchmark.csv, benchmark.md and benchmark.png."""

import argparse
import json
import os
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from benchmarks import tables

SUITES = "updates", "learning", "pairwise", "rbm", "flow", "calls"
ON_GPU = "updates", "pairwise"
PEERS = "jax", "torch", "torch-compiled"


def main() -> None:
    parser = argparse.ArgumentParser("./run bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("--cores", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--only", default="", help="run only the cases whose names contain this")
    parser.add_argument("--out", type=Path, default=Path("results/benchmark"))
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()}")
    options.peers = [peer for peer in options.peers if find_spec(peer.partition("-")[0])]
    if options.worker:
        return work(options)

    # Libraries size their thread pools as they start, so each number of cores gets a process.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    environment |= {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", "GATEDRBM_CUDA_KERNELS": "1"}
    environment |= {"JAX_PLATFORMS": "cpu"} if options.device == "cpu" else {}
    rows = []
    for cores in options.cores if options.device == "cpu" else options.cores[-1:]:
        command = [
            sys.executable,
            "-m",
            "benchmarks",
            *sys.argv[1:],
            "--worker",
            "--cores",
            str(cores),
        ]
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, text=True
        ) as worker:
            for line in worker.stdout or ():
                rows.append(json.loads(line))
                print(tables.line(rows[-1]), flush=True)
        if worker.returncode:
            sys.exit(worker.returncode)
    tables.write(rows, options.out)
    print(f"Tables and plot: {options.out}")
    return None


def work(options: argparse.Namespace) -> None:
    (cores,) = options.cores
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    results, sys.stdout = sys.stdout, sys.stderr  # whatever a peer prints is no result
    where = "gpu" if options.device == "gpu" else f"{cores} core" + "s" * (cores > 1)
    for suite in options.suites or (SUITES if options.device == "cpu" else ON_GPU):
        for row in import_module(f"benchmarks.{suite}").rows(options):
            print(json.dumps({"suite": suite, "on": where, **row}), file=results, flush=True)


main()

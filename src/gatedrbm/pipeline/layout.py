"""Where each stage writes, relative to the folder of a named run.

`job` is a name, followed by "/seed<k>" for a seeded job. `variant` is empty, except in a sweep.
"""

OUTPUTS = {
    "download": {"folder": "{variant}data/{job}"},
    "stream": {
        "specification": "{variant}streams/{job}/stream.json",
        "pairs": "{variant}streams/{job}/pairs.npz",
        "preview": "{variant}streams/{job}/preview.png",
    },
    "train": {
        "model": "{variant}models/{job}/model.safetensors",
        "history": "{variant}models/{job}/history.csv",
    },
    "evaluate": {
        "table": "{variant}evaluations/{job}/table.csv",
        "arrays": "{variant}evaluations/{job}/arrays.npz",
    },
    "tabulate": {"table": "{variant}metrics/{job}.csv"},
    "figure": {"png": "{variant}figures/{job}.png", "pdf": "{variant}figures/{job}.pdf"},
    "scorecard": {"table": "{variant}scorecard.csv", "details": "{variant}scorecard.json"},
    "report": {"page": "{variant}report.html"},
}
SUMMARY_STAGES = "scorecard", "report"  # one job each, so their paths have no {job}
WILDCARDS = {"variant": r"(variants/[^/]+/)?", "job": r"\w+(/seed\d+)?"}

STATE = ".pipeline"
RUN_LOCK = f"{STATE}/run.lock"  # held by Snakemake
COMMAND_LOCK = f"{STATE}/command.lock"  # held by the command that started it
REQUEST = f"{STATE}/request.json"


def job_id(stage: str) -> str:
    return "{variant}" + (stage if stage in SUMMARY_STAGES else stage + "/{job}")


def log(job_id: str) -> str:
    return f"logs/{job_id}.log"


def order(job_id: str) -> str:
    """What the job is to do, written before it starts."""
    return f"{STATE}/orders/{job_id}.json"


def status(job_id: str) -> str:
    """How its latest attempt is going, or went."""
    return f"{STATE}/status/{job_id}.json"


def receipt(job_id: str) -> str:
    """Its last output: the key of the settings, code and inputs from which the others were made."""
    return f"{STATE}/receipts/{job_id}.json"


def lock(job_id: str) -> str:
    """Held while it runs."""
    return f"{STATE}/locks/{job_id}.lock"


def scratch(job_id: str) -> str:
    """What outlives a killed attempt. Snakemake does not know of it, so does not delete it."""
    return f"{STATE}/scratch/{job_id}"

"""Join an experiment's tables over the seeds."""

from gatedrbm.artefacts.rows import read_rows, write_rows
from gatedrbm.pipeline.worker import Work


def run(work: Work) -> None:
    tables = (read_rows(files["table"]) for files in work.record.inputs.values())
    write_rows(work.outputs["table"], [row for table in tables for row in table])

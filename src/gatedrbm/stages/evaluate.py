"""Run one experiment under one seed."""

from importlib import import_module

import numpy as np

from gatedrbm.artefacts.rows import write_rows
from gatedrbm.backend.files import replacing
from gatedrbm.pipeline.worker import Work


def run(work: Work) -> None:
    experiment = import_module(f"gatedrbm.experiments.{work.settings['kind']}")
    table = experiment.evaluate(experiment.Settings(**work.settings), work.inputs())
    write_rows(work.outputs["table"], [{"seed": work.record.seed} | row for row in table.rows])
    with replacing(work.outputs["arrays"]) as draft:
        np.savez_compressed(draft, **table.arrays)

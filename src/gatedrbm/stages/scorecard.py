"""Judge the claims on the tables that are up to date."""

import json

from gatedrbm.artefacts.rows import write_rows
from gatedrbm.backend.files import write_whole
from gatedrbm.pipeline.worker import Work
from gatedrbm.report.scorecard import COLUMNS, scorecard
from gatedrbm.settings.claims import Claim


def run(work: Work) -> None:
    claims = {name: Claim(**values) for name, values in work.settings["claims"].items()}
    rows = scorecard(claims, work.tables(), work.settings["comparable"])
    write_rows(work.outputs["table"], [{key: row[key] for key in COLUMNS} for row in rows])
    write_whole(work.outputs["details"], json.dumps(rows, indent=1))

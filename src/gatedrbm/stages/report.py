"""Gather what the report shows."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from gatedrbm.backend.files import write_whole
from gatedrbm.pipeline import layout, provenance
from gatedrbm.pipeline.records import Record
from gatedrbm.pipeline.worker import Work
from gatedrbm.report import page


def run(work: Work) -> None:
    record, config = work.record, work.settings["config"]
    jobs = [job for need in record.needs if (job := Record.read(layout.receipt(need)))]
    figures = [
        {"name": name, "caption": figure["caption"], "image": page.embedded(files["png"])}
        for name, figure in config["figures"].items()
        if (files := record.inputs.get(f"figure/{name}"))
    ]
    facts = {
        "commit": ", ".join(sorted({job.commit for job in jobs} | {record.commit})),
        "trained on": ", ".join(sorted({job.device for job in jobs if job.stage == "train"})),
        "hardware": provenance.hardware(),
        "versions": ", ".join(map(" ".join, provenance.versions().items())),
    }
    details = Path(record.inputs[f"scorecard/{record.name}"]["details"])
    html = page.render(
        name=record.name,
        config=config,
        scorecard=json.loads(details.read_bytes()),
        comparisons=page.comparisons(config["experiments"], work.tables()),
        figures=figures,
        facts=facts,
        stages=[times for stage in layout.OUTPUTS if (times := _times(stage, jobs))["count"]],
        settings=yaml.dump(config, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True),
    )
    write_whole(work.outputs["page"], html)


def _times(stage: str, jobs: list[Record]) -> dict[str, Any]:
    own = [job for job in jobs if job.stage == stage]
    seconds: Counter[str] = Counter()
    for job in own:
        seconds.update({job.name: job.seconds})
    return {
        "name": stage,
        "count": len(own),
        "seconds": seconds.total(),
        "longest": seconds.most_common(4),
    }

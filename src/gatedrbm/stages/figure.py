"""Draw one figure, as PNG and PDF."""

from importlib import import_module

import matplotlib

from gatedrbm.backend.files import replacing
from gatedrbm.figures.tools.style import RED, STYLE
from gatedrbm.pipeline.worker import Work


def run(work: Work) -> None:
    module = import_module(f"gatedrbm.figures.{work.settings['kind']}")
    is_comparable = work.settings.pop("comparable")
    with matplotlib.rc_context(STYLE):
        figure = module.draw(module.Settings(**work.settings), work.inputs())
        if not is_comparable:
            figure.suptitle("Stand-in data and small models: not the paper's", color=RED, size=9)
        with replacing(work.outputs["png"]) as draft:
            figure.savefig(draft)
        figure.set_layout_engine("none")  # the layout is solved, and solving it is slow
        with replacing(work.outputs["pdf"]) as draft:
            figure.savefig(draft, metadata={"CreationDate": None})

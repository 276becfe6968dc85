"""`./run reference`: a full run, kept in results/reference and written into the docs' tables."""

import argparse
import json
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from gatedrbm.artefacts.rows import read_rows
from gatedrbm.cli.main import main as gatedrbm
from gatedrbm.report import page
from gatedrbm.report.numbers import aim, answer, number, span
from gatedrbm.settings.loading import read

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "results/reference"
PAGES = ROOT / "README.md", ROOT / "docs/results.md"
HEADLINES = (
    "filters.shift.fourier analogy.overlap faces.metric mnist.metric mnist.shifted usps.filters "
    "motion.direction motion.repulsion speed.crossover filters.shift.quadrature"
)
PAPER_RUN = "experiments.filters faces experiments.motion --preset paper"
PAPER_ROWS = "filters.reconstruction", "filters.shift.", "faces.metric", "motion."


def main() -> None:
    parser = argparse.ArgumentParser("./run reference", description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "results")
    parser.add_argument("--paper", action="store_true", help="also three models of the 2010 recipe")
    options = parser.parse_args()
    runs = {"default": ["all", "extensions"]}
    if options.paper:
        runs["paper"] = [*PAPER_RUN.split(), "--set", "experiments.filters.models=[shift]"]
    for arguments in runs.values():
        if status := gatedrbm(["reproduce", *arguments, "--out", str(options.out)]):
            sys.exit(status)

    keep(options.out / "default")
    if options.paper:
        shutil.copyfile(options.out / "paper/scorecard.json", REFERENCE / "paper.json")
    for path in PAGES:
        path.write_text(filled(path.read_text()))


def keep(run: Path) -> None:
    shutil.rmtree(REFERENCE / "figures", ignore_errors=True)
    (REFERENCE / "figures").mkdir(parents=True)
    for name in "scorecard.csv", "scorecard.json":
        shutil.copyfile(run / name, REFERENCE / name)
    for path in run.glob("figures/*.png"):
        picture = Image.open(path).convert("RGB")
        if picture.getcolors(10_000):  # a palette saves two thirds, but would band a colourful one
            picture = picture.quantize()
        picture.save(REFERENCE / "figures" / path.name, optimize=True)
    tables = {path.stem: read_rows(path) for path in run.glob("metrics/*.csv")}
    experiments = {
        n: e
        for n, e in read(run / "config.yaml")["experiments"].items()
        if e["target"] != "extensions"
    }
    (REFERENCE / "distances.json").write_text(
        json.dumps(page.comparisons(experiments, tables), default=vars, indent=1)
    )


def filled(text: str) -> str:
    """With what stands between each <!-- name --> and <!-- end --> made from the reference."""
    card, paper = (
        {row["id"]: row for row in json.loads((REFERENCE / name).read_bytes())}
        for name in ("scorecard.json", "paper.json")
    )
    distances = json.loads((REFERENCE / "distances.json").read_bytes())
    tally = Counter(row["verdict"] for row in card.values() if row["section"] not in ("", "notes"))
    parts = {
        "tally": f"Of the paper's {tally.total()} claims, {tally['reproduced']} are reproduced, "
        f"{tally['exceeded']} exceeded and {tally['not reproduced']} not reproduced.",
        "headlines": claims((card[name] for name in HEADLINES.split()), with_ids=False),
        "scorecard": claims(
            (r for r in card.values() if not r["id"].startswith("extension.")), True
        ),
        "questions": "\n".join(f"- {answer(row)}" for row in card.values() if row["question"]),
        "paper": table(
            ["id", "`paper` preset", "verdict", "`default` preset"],
            (
                [f"`{name}`", measured(row), row["verdict"], measured(card[name])]
                for name, row in paper.items()
                if name.startswith(PAPER_ROWS) and row["n_seeds"]
            ),
        ),
        "distances": table(
            ["experiment", "model", *page.METHODS.values(), "`video` model"],
            (
                [row["name"], f"`{row['settings']['model']}`"]
                + [number(row["cells"].get(m, {}).get("error")) for m in (*page.METHODS, "video")]
                for row in distances
            ),
        ),
        "shortlist": table(
            ["experiment", "test images a seed", "% of neighbours kept", "% of answers changed"],
            (
                [
                    row["name"],
                    str(row["settings"]["n_full_search"]),
                    *(number(e["mean"]) for e in row["shortlist"]),
                ]
                for row in distances
                if row["shortlist"][0]
            ),
        ),
    }
    return re.sub(
        r"(<!-- (\w+) -->\n).*?(<!-- end -->)",
        lambda m: f"{m[1]}{parts[m[2]]}\n{m[3]}",
        text,
        flags=re.DOTALL,
    )


def measured(row: dict[str, Any]) -> str:
    return f"**{number(row['measured'])}**" + (f" ({span(row)})" if span(row) else "")


def claims(rows: Iterable[dict[str, Any]], with_ids: bool) -> str:
    return table(
        ["claim", "unit", "paper", "measured (95% interval)", "baseline", "verdict"],
        (
            [
                r["claim"] + (f"<br>`{r['id']}`" if with_ids else ""),
                r["unit"],
                aim(r),
                measured(r),
                number(r["baseline"]),
                r["verdict"],
            ]
            for r in rows
        ),
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = headings, ["---"] * len(headings), *rows
    return "\n".join("| " + " | ".join(cells) + " |" for cells in lines)


if __name__ == "__main__":
    main()

"""The docs' numbers are the reference's, their links lead somewhere, and their code runs."""

import re
import runpy
import shlex
import subprocess
import sys
from dataclasses import fields

import pytest
import yaml
from harness import ROOT

from gatedrbm import FactoredGatedRBM, streams
from gatedrbm.cli import main as cli
from gatedrbm.cli.reproduce import request_from
from gatedrbm.settings.loading import anchored, load

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, code) for language, code in found if language in languages]


def test_the_numbers_are_those_of_the_reference():
    script = runpy.run_path(ROOT / "scripts/refresh_reference.py")
    for page in script["PAGES"]:
        assert "<!-- end -->" in page.read_text()
        assert script["filled"](page.read_text()) == page.read_text()
    reference = script["REFERENCE"]
    card = (reference / "scorecard.csv").read_text()
    assert "not run" not in card
    assert [line.partition(",")[0] for line in card.splitlines()[1:]] == [*load("default").claims]
    assert sum(path.stat().st_size for path in reference.rglob("*.*")) < 3_000_000


@each_page
def test_links(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@each_page
def test_commands_and_settings_are_accepted(page, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    _, commands = cli.parsers()
    lines = [line for _, code in blocks(page, "sh") for line in code.splitlines()]
    for program, *arguments in (shlex.split(line, comments=True) for line in lines):
        assert program == "pip" or (ROOT / program).exists()
        if program == "./run" and arguments[0] in commands:
            own = arguments[1 : arguments.index("--") if "--" in arguments else None]
            options = commands[arguments[0]].parse_intermixed_args(own)
            if arguments[0] in ("reproduce", "sweep"):
                assert request_from(options, {}).select(options.targets or ["all"])
        elif program == "./run":
            assert re.search(rf"\b{arguments[0]}\b[ |\w]*\)", (ROOT / "run").read_text())
    for name in "walk.mp4", "signs":
        (tmp_path / name).touch()
    for _, text in blocks(page, "yaml"):
        assert load("default", [anchored(yaml.safe_load(text), tmp_path)]) != load("default")


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_examples_run(page, project):
    for language, code in blocks(page, "python", "sh"):
        if language == "python":
            subprocess.run([sys.executable, "-c", code], cwd=project.root, check=True)
        elif code.startswith("./run train clip "):
            training, _ = (project.run(*shlex.split(line)[1:]) for line in code.splitlines())
            assert "it has learned" in training
            assert (project.root / "analogy.png").exists()


def test_every_setting_and_family_is_described():
    text = (ROOT / "docs/settings.md").read_text() + (ROOT / "docs/model.md").read_text()
    names = [field.name for field in fields(FactoredGatedRBM)] + [*streams.FAMILIES]
    names += [option for family in streams.FAMILIES.values() for option in family.__kwdefaults__]
    assert [name for name in names if f"`{name}`" not in text] == []

"""The commands and their options. Each is carried out by `run` in the module of its name."""

import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError
from importlib import import_module
from pathlib import Path

from gatedrbm import __version__
from gatedrbm.backend.files import explain
from gatedrbm.pipeline import environment


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    cut = (
        arguments.index("--")
        if "--" in arguments and arguments[0] in ("reproduce", "sweep")
        else len(arguments)
    )
    parser, commands = parsers()
    if not arguments or arguments[0] not in commands:
        parser.parse_args(arguments or ["--help"])  # prints the help, the version or the error
    options = commands[arguments[0]].parse_intermixed_args(arguments[1:cut])
    options.snakemake = arguments[cut + 1 :]
    environment.make_absolute()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(import_module(f"gatedrbm.cli.{arguments[0]}").run(options))
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    except (ValueError, OSError, FloatingPointError) as error:  # these carry a message for users
        print(f"Error: {explain(error)}", file=sys.stderr)
        return 2


def parsers() -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    parser = ArgumentParser(
        "gatedrbm",
        description="Reproduce Memisevic and Hinton (2010), or train on your own images.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, text: str) -> ArgumentParser:
        return commands.add_parser(name, help=text, description=text[0].upper() + text[1:] + ".")

    reproduce = command("reproduce", "run whatever is not up to date")
    sweep = command("sweep", "run every combination of some settings")
    sweep.add_argument(
        "--grid",
        action="append",
        required=True,
        metavar="KEY=A,B,C",
        help="values to try; may be repeated",
    )
    for runner in reproduce, sweep:
        _add_run_options(runner)

    compare = command("compare", "set named runs side by side")
    compare.add_argument("names", nargs="+", metavar="NAME")

    ui = command("ui", "open MLflow on this machine")
    ui.add_argument("--port", type=int, default=5000, help="default: %(default)s")

    train = command("train", "learn how your own images change")
    train.add_argument(
        "source",
        type=_path,
        metavar="SOURCE",
        help="a video, a folder of frames, or an .npz with x and y",
    )
    train.add_argument("--output", type=_path, required=True, metavar="MODEL")
    train.add_argument(
        "--size", type=_count, metavar="N", help="pixels a side (default: 16 for video)"
    )
    train.add_argument(
        "--steps", type=_count, default=8000, metavar="N", help="default: %(default)s"
    )
    train.add_argument("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    train.add_argument("--device", choices=["auto", "cpu", "gpu"], default="auto")
    train.add_argument("--force", action="store_true", help="overwrite MODEL")

    analogy = command("analogy", "apply the change between two images to others")
    for name in "model", "before", "after":
        analogy.add_argument(name, type=_path, metavar=name.upper())
    analogy.add_argument("images", type=_path, nargs="+", metavar="IMAGE")
    analogy.add_argument("--output", type=_path, required=True, metavar="PNG")

    flow = command("flow", "find the motion between two frames, and any second one overlaid on it")
    flow.add_argument("frames", type=_path, nargs=2, metavar="FRAME")
    flow.add_argument(
        "--output", type=_path, required=True, metavar="FILE", help="a .png picture or a .flo file"
    )
    flow.add_argument("--model", type=_path, help="default: one that is trained on first use")

    for writer in reproduce, sweep, compare, ui, train:
        writer.add_argument(
            "--out",
            type=_path,
            default="results",
            metavar="DIR",
            help="the folder of all results (default: results)",
        )
    return parser, dict(commands.choices)


def _add_run_options(parser: ArgumentParser) -> None:
    parser.epilog = "Arguments after -- go to Snakemake."
    add = parser.add_argument
    add(
        "targets",
        nargs="*",
        metavar="TARGET",
        help="all (the default), data, streams, filters, speed, usps, analogy, faces, video, "
        "mnist, motion, lecture, figures, extensions; or one entry, like models.faces or fig2",
    )
    add("--preset", default="default", help="quick, default or paper")
    add(
        "--config",
        type=_path,
        action="append",
        default=[],
        metavar="FILE",
        help="your own settings, in YAML",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one setting; may be repeated",
    )
    add("--name", default="", help="the run's folder under --out (default: the preset's name)")
    add(
        "--cores",
        type=_count,
        metavar="N",
        help="jobs at a time (default: what cores and memory allow)",
    )
    add("--device", choices=["auto", "cpu", "gpu"], help="default: a GPU if one is usable")
    add("-n", "--dry-run", action="store_true", help="say what would run, and why")
    add(
        "--force",
        action="store_true",
        help="run the targets and all that they need, even if up to date",
    )


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number from 1 up, not {text!r}")
    return int(text)

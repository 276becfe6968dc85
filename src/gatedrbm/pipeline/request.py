"""What the user asked for, in the one form that the command line and Snakemake share."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from gatedrbm.pipeline.jobs import Job, with_needs
from gatedrbm.pipeline.plan import Plan
from gatedrbm.settings.loading import anchored, load
from gatedrbm.settings.schema import SettingsError

MOST_VARIANTS = 64
RESERVED_NAMES = {"reference", "mlartifacts", "mlflow.db"}  # what else the output folder holds


@dataclass
class Request:
    """`layers` override the preset, in order. Each combination in `grid` is a variant."""

    preset: str = "default"
    name: str = ""
    out: str = "results"
    layers: list[dict[str, Any]] = field(default_factory=list)
    grid: dict[str, list[Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.preset = str(self.preset)
        self.name = str(self.name or self.preset)
        self.out = str(Path(str(self.out)).expanduser().absolute())
        # A name is one folder. It is only ever a working directory, so no shell sees it.
        is_plain = self.name.isprintable() and not re.search(r"[/\\]|^\.", self.name)
        if not is_plain or len(self.name.encode()) > 100:
            raise SettingsError(
                f"The name {self.name!r} cannot be a folder inside {self.out}. "
                "Use up to 100 characters, with no slash and no leading dot."
            )
        if self.name.casefold() in RESERVED_NAMES:
            raise SettingsError(f"The name {self.name!r} is reserved. Choose another.")

    @classmethod
    def from_snakemake(cls, config: dict[str, Any]) -> Self:
        """Read Snakemake's `config`, in which every other key is a setting."""
        own = {key: config[key] for key in cls.__dataclass_fields__ if key in config}
        settings = {key: value for key, value in config.items() if key not in own}
        own["layers"] = [*own.get("layers", []), anchored(settings, Path.cwd())]
        return cls(**own)

    @property
    def folder(self) -> Path:
        return Path(self.out, self.name)

    @cached_property
    def variants(self) -> dict[str, dict[str, Any]]:
        """The folder of each variant, and its settings."""
        combinations = itertools.product(*self.grid.values()) if self.grid else ()
        variants = {}
        for count, values in enumerate(combinations, start=1):
            layer = dict(zip(self.grid, values, strict=True))
            label = ",".join(f"{key}={value}" for key, value in layer.items())
            variants[f"variants/{re.sub(r'[^A-Za-z0-9_.,=+-]+', '_', label)}/"] = layer
            if count > MOST_VARIANTS or len(label) > 200:
                raise SettingsError(f"Sweep at most {MOST_VARIANTS} variants, over fewer keys.")
            if count > len(variants):
                raise SettingsError(f"The grid has {label} twice. List each value once.")
        return variants

    @cached_property
    def plans(self) -> list[Plan]:
        """The plan of the settings as given, then one for each variant."""
        shared: dict[str, Job] = {}
        layers: dict[str, dict[str, Any]] = {"": {}} | self.variants
        return [
            Plan(load(self.preset, [*self.layers, layer]), variant, shared)
            for variant, layer in layers.items()
        ]

    def select(self, targets: list[str]) -> list[Job]:
        """The jobs behind these targets; in a sweep, those of every variant."""
        return with_needs(
            job for plan in self.plans[1:] or self.plans for job in plan.select(targets)
        )

    def jobs(self, targets: list[str], further: Iterable[Job] = ()) -> list[Job]:
        """All that an invocation asks for, ending with the scorecards and reports."""
        chosen = with_needs([*self.select(targets), *further])
        return chosen + self.summaries(chosen)

    def summaries(self, coming: list[Job]) -> list[Job]:
        return [job for plan in self.plans for job in plan.summary(self.name, self.folder, coming)]

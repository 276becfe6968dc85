"""The settings as a whole, and messages for what is wrong with them."""

import pkgutil
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    SerializeAsAny,
    ValidationError,
    field_validator,
    model_validator,
)

from gatedrbm.datasets.sources import CLIPS, IMAGE_SETS
from gatedrbm.settings.claims import Claim
from gatedrbm.settings.datasets import SECTIONS, Dataset
from gatedrbm.settings.sections import Experiment, Figure, Model, Name, Section, suggestion
from gatedrbm.settings.streams import PATTERNS, Stream

ENTRY_SECTIONS = "datasets", "streams", "models", "experiments", "figures", "claims"


class SettingsError(ValueError):
    """The user's settings or options cannot be used. The message says how to mend them."""


def _by_kind(package: str) -> BeforeValidator:
    """Check an entry against the `Settings` of the module that its `kind` names."""

    def validate(values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        kind = str(values.get("kind"))
        kinds = {module.name for module in pkgutil.iter_modules(import_module(package).__path__)}
        kinds.discard("tools")
        if kind not in kinds:
            raise ValueError(f"there is no kind {kind!r}. {suggestion(kind, kinds)}")
        return import_module(f"{package}.{kind}").Settings.model_validate(values)

    return BeforeValidator(validate)


def _by_pattern(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    pattern = str(values.get("pattern") or "dots")
    if pattern not in PATTERNS:
        raise ValueError(f"there is no pattern {pattern!r}. {suggestion(pattern, PATTERNS)}")
    return PATTERNS[pattern].model_validate(values)


class Settings(Section):
    seeds: Annotated[list[NonNegativeInt], Field(min_length=1)]
    device: Literal["auto", "cpu", "gpu"]
    comparable: bool
    datasets: dict[Name, Dataset] = Field(default_factory=dict)
    streams: dict[Name, Annotated[SerializeAsAny[Stream], BeforeValidator(_by_pattern)]]
    models: dict[Name, Model]
    experiments: dict[Name, Annotated[SerializeAsAny[Experiment], _by_kind("gatedrbm.experiments")]]
    figures: dict[Name, Annotated[SerializeAsAny[Figure], _by_kind("gatedrbm.figures")]]
    claims: dict[str, Claim]

    @model_validator(mode="before")
    @classmethod
    def _no_bare_model_keys(cls, values: Any) -> Any:
        for key in Model.model_fields.keys() & values:
            raise ValueError(f"{key} belongs to a model: write models.NAME.{key}.")
        return values

    @field_validator(*ENTRY_SECTIONS, mode="before")
    @classmethod
    def _without_removed(cls, entries: Any) -> Any:
        if not isinstance(entries, dict):
            return entries
        return {name: entry for name, entry in entries.items() if entry is not None}

    @field_validator("seeds", mode="before")
    @classmethod
    def _one_or_several(cls, seeds: Any) -> Any:
        if isinstance(seeds, str):
            return seeds.split(",")
        return [seeds] if isinstance(seeds, int) else seeds

    @field_validator("seeds")
    @classmethod
    def _distinct(cls, seeds: list[int]) -> list[int]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("a repeated seed would narrow the intervals falsely. List each once.")
        return seeds

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        known: dict[str, Any] = dict(self)
        known |= {"image sets": {*IMAGE_SETS}, "clips": {*CLIPS}, "pair sets": set()}
        for name, dataset in self.datasets.items():
            if name in IMAGE_SETS | CLIPS:
                raise ValueError(f"datasets.{name} has the name of a shipped one. Choose another.")
            known[SECTIONS[dataset.kind]].add(name)
        for section in ENTRY_SECTIONS:
            for name, entry in known[section].items():
                for wanted in entry.references():
                    if wanted not in known[wanted.section]:
                        raise ValueError(
                            f"{section}.{name} uses {str(wanted)!r}, which is not among the "
                            f"{wanted.section}. {suggestion(wanted, known[wanted.section])}"
                        )
        for name, claim in self.claims.items():
            if claim.requires not in (None, *self.claims):
                raise ValueError(f"claim {name} requires {claim.requires}, which is no claim.")
        return self


def validate(values: dict[str, Any], shipped: dict[str, Any]) -> Settings:
    """Check merged settings. `shipped` are the defaults, whose names hint at misspelt entries."""
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        problems: dict[str, str] = {}
        for problem in error.errors():
            place, message = _explain(problem, shipped)
            problems[place] = f"{problems[place]} {message}" if place in problems else message
        lines = (f"{place}: {text}" if place else text for place, text in problems.items())
        raise SettingsError("\n".join(lines)) from None


def _explain(problem: Any, shipped: dict[str, Any]) -> tuple[str, str]:
    # pydantic adds the alternatives of a union to the location; they are no keys.
    path = [str(part) for part in problem["loc"] if not _is_alternative(str(part))]
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        message = "this setting is needed."
    elif problem["type"] != "value_error":
        message = f"{message}, not {problem['input']!r}."
    if len(path) > 1 and path[0] in ENTRY_SECTIONS and path[1] not in shipped[path[0]]:
        message += _near(path[1], shipped[path[0]])
    return ".".join(path), message


def _is_alternative(part: str) -> bool:
    return part in ("bool", "int", "float") or part.startswith(("constrained-", "literal["))


def _near(name: str, names: Iterable[str]) -> str:
    hint = suggestion(name, names)
    return f" {name} is a new entry. {hint}" if hint.startswith("Did") else ""

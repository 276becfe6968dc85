"""The building blocks of the settings. Each experiment and figure declares its own from these."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    create_model,
    model_validator,
)

from gatedrbm.training.recipe import Recipe

# Names become file names and reach Snakemake's shell, so they are kept plain.
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Share = Annotated[float, Field(gt=0, lt=1)]
Side = Annotated[int, Field(ge=5, le=128)]
MOST_NEIGHBOURS = 15
Neighbours = Annotated[int, Field(ge=1, le=MOST_NEIGHBOURS)] | Literal["auto"]


class Reference(str):
    """The name of another entry. Whatever holds one depends on that entry."""

    __slots__ = ("section",)
    section: str


def _refers_to(section: str) -> AfterValidator:
    def mark(name: str) -> Reference:
        reference = Reference(name)
        reference.section = section
        return reference

    return AfterValidator(mark)


DatasetName = Annotated[str, _refers_to("image sets")]
PairsName = Annotated[str, _refers_to("pair sets")]
ClipName = Annotated[str, _refers_to("clips")]
StreamName = Annotated[str, _refers_to("streams")]
ModelName = Annotated[str, _refers_to("models")]
ExperimentName = Annotated[str, _refers_to("experiments")]


def suggestion(word: str, choices: Iterable[str]) -> str:
    choices = sorted(choices)
    nearest = get_close_matches(word.lower(), choices, n=1, cutoff=0.5)
    return f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(choices)}."


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def keys_for(cls, values: dict[str, Any]) -> set[str]:
        return set(cls.model_fields)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        """Refuse misspelt keys, and read null as "use the default"."""
        if not isinstance(values, dict):
            return values
        # A resolved config.yaml holds computed values too, and can be given back as it is.
        values = {
            k: v for k, v in values.items() if v is not None and k not in cls.model_computed_fields
        }
        known = cls.keys_for(values)
        for key in values:
            if key not in known:
                hint = f"{suggestion(str(key), known)} To drop it, set it to null."
                raise ValueError(f"there is no setting {key!r}. {hint}")
        return values

    def references(self) -> Iterator[Reference]:
        for _, value in self:
            values = value if isinstance(value, list) else [value]
            yield from (item for item in values if isinstance(item, Reference))


_recipe_fields: dict[str, Any] = {f.name: (f.type, f.default) for f in fields(Recipe)}


class Training(create_model("RecipeFields", __base__=Section, **_recipe_fields)):  # type: ignore[misc]
    """The settings of `Recipe`, checked by it."""

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        Recipe(**self.recipe()).check()
        return self

    def recipe(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _recipe_fields}


class Model(Training):
    stream: StreamName
    n_factors: PositiveInt = 200
    n_mappings: PositiveInt = 100
    n_static: NonNegativeInt = 0
    output: Literal["binary", "gaussian"] = "binary"
    method: Literal["cd", "autoencoder"] = "cd"


class Entry(Section):
    """An experiment or a figure. `kind` is its module, and `target` the group it runs with."""

    kind: Name
    target: Name = "own"


class Experiment(Entry):
    seeds: ClassVar[Literal["all", "first", "none"]] = "all"
    timed: ClassVar[bool] = False  # runs with nothing beside it


class Figure(Entry):
    caption: str = ""

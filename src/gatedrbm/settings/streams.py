"""The settings of the two kinds of stream."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    computed_field,
    model_validator,
)

from gatedrbm.backend.files import stamp
from gatedrbm.settings.sections import ClipName, PairsName, Section, Share, Side, suggestion
from gatedrbm.streams.families import FAMILIES


class Stream(Section):
    held_out: PositiveInt = 1000  # pairs to validate on, and as many to test on


class Pairs(Stream):
    pattern: Literal["pairs"]
    dataset: PairsName


class Dots(Stream):
    """Further keys are options of the family."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, bool | NonNegativeInt | NonNegativeFloat]

    pattern: Literal["dots"] = "dots"
    shape: tuple[Side, Side]
    family: str  # one of FAMILIES, or FILE.py:FUNCTION
    density: Share = 0.1

    @classmethod
    def keys_for(cls, values: dict[str, Any]) -> set[str]:
        family = str(values.get("family"))
        if file := family.rpartition(":")[0]:
            if not Path(file).is_file():
                raise ValueError(f"there is no file {file}.")
            return set(values)
        if family not in FAMILIES:
            raise ValueError(f"there is no family {family!r}. {suggestion(family, FAMILIES)}")
        return {*cls.model_fields, *(FAMILIES[family].__kwdefaults__ or ())}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def stamp(self) -> str:
        file = self.family.rpartition(":")[0]
        return file and stamp(Path(file))


class Blobs(Dots):
    pattern: Literal["blobs"]  # type: ignore[assignment]
    density: Share = 0.5
    blur: PositiveFloat = 1.5
    steepness: PositiveFloat | None = None
    swell_sd: NonNegativeFloat = 0


class Video(Stream):
    pattern: Literal["video"]
    shape: tuple[Side, Side]
    clips: Annotated[list[ClipName], Field(min_length=1)]
    downscale: Annotated[float, Field(ge=1)] = 2
    fine: NonNegativeFloat = 0.6
    coarse: PositiveFloat = 5
    level: float = 0
    binarise: bool = True
    max_gap: PositiveInt = 1
    augment: bool = True

    @model_validator(mode="after")
    def _passes_a_band(self) -> Self:
        if self.fine >= self.coarse:
            raise ValueError("fine must be less than coarse.")
        return self


PATTERNS: dict[str, type[Stream]] = {"dots": Dots, "blobs": Blobs, "video": Video, "pairs": Pairs}

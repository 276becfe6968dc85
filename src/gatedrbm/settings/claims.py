"""The rule by which a claim is judged; config/claims.yaml explains each field."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, NonNegativeFloat

from gatedrbm.settings.sections import Section

Row = Annotated[str, Field(pattern=r"^\w+/[\w.]+/\w+$")]  # experiment/measure/method


class Claim(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    section: str = ""
    claim: str
    unit: str
    measured: Row
    baseline: Row | float
    better: Literal["higher", "lower"]
    paper: float | None = None
    threshold: float | None = None
    margin: NonNegativeFloat = 0
    beats_baseline: bool = True
    requires: str | None = None
    worst_seed: bool = False
    question: str | None = None

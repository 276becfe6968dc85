"""The settings of a user's own data."""

from pathlib import Path
from typing import Literal

from pydantic import computed_field, field_validator

from gatedrbm.backend.files import stamp
from gatedrbm.settings.sections import Section, Side

# The section in which a reference to each kind is looked up.
SECTIONS = {"video": "clips", "pairs": "pair sets", "labelled": "image sets"}


class Dataset(Section):
    kind: Literal["video", "pairs", "labelled"]
    path: str
    shape: tuple[Side, Side] | None = None  # to which pairs and labelled images are resized

    @field_validator("path")
    @classmethod
    def _exists(cls, path: str) -> str:
        if not Path(path).exists():
            raise ValueError(f"there is no file or folder {path}.")
        return path

    @computed_field  # type: ignore[prop-decorator]
    @property
    def stamp(self) -> str:
        return stamp(Path(self.path))

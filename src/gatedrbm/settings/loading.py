"""Layering the settings: the shipped ones, a preset, the user's file, then single overrides."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from gatedrbm.settings.schema import Settings, SettingsError, validate
from gatedrbm.settings.sections import suggestion

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the Snakefile and its folders inside the package.
PROJECT = _PACKAGE if (_PACKAGE / "Snakefile").exists() else _PACKAGE.parents[1]
CONFIG = PROJECT / "config"


class _Loader(yaml.CSafeLoader):
    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:  # YAML would keep the last, and silently drop the first
                raise yaml.MarkedYAMLError(None, None, f"{key.value} appears twice", key.start_mark)
            seen.add(str(key.value))
        super().flatten_mapping(node)
        node.value = list({str(key.value): (key, value) for key, value in node.value}.values())


# YAML 1.1 reads 1e-3 as text.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)


def read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            values = yaml.load(file, _Loader)
    except OSError as error:
        raise SettingsError(f"Cannot read the settings file {path}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise SettingsError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(values, dict | None):
        raise SettingsError(f"{path} must hold `key: value` lines, as config/config.yaml does.")
    return values or {}


def anchored(layer: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The layer with its paths made absolute, the relative ones from `folder`."""
    layer = merge({}, layer)
    for section, key in ("datasets", "path"), ("streams", "family"):
        entries = layer[section].values() if isinstance(layer.get(section), dict) else ()
        for entry in entries:
            value = entry.get(key) if isinstance(entry, dict) else None
            if isinstance(value, str) and (key == "path" or ":" in value):
                entry[key] = str((folder / Path(value).expanduser()).absolute())
    return layer


def parse_value(text: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError:
        raise SettingsError(f"Cannot read {text!r}. Write a number, a word or a [list].") from None


def override(assignment: str) -> dict[str, Any]:
    """The layer that one KEY=VALUE stands for."""
    key, _, text = assignment.partition("=")
    if not key.strip() or not text.strip():
        raise SettingsError(f"Write {assignment!r} as KEY=VALUE, like models.faces.n_steps=2000.")
    return {key.strip(): parse_value(text)}


def merge(base: dict[str, Any], layer: dict[str, Any], *, dotted: bool = True) -> dict[str, Any]:
    """`base` with the values of `layer`, whose keys may be dotted paths."""
    merged = dict(base)
    for name, given in layer.items():
        key, _, rest = str(name).partition(".") if dotted else (name, "", "")
        value = {rest: given} if rest else given
        if isinstance(value, dict):
            below = merged[key] if isinstance(merged.get(key), dict) else {}
            value = merge(below, value, dotted=key != "claims")  # claim ids have dots of their own
        merged[key] = value
    return merged


def load(preset: str, layers: Iterable[dict[str, Any]] = ()) -> Settings:
    presets = {path.stem: path for path in (CONFIG / "presets").glob("*.yaml")}
    if preset not in presets:
        raise SettingsError(f"There is no preset {preset!r}. {suggestion(preset, presets)}")
    values = shipped = _shipped()
    for layer in (read(presets[preset]), *layers):
        values = merge(values, layer)
    return validate(values, shipped)


@cache
def _shipped() -> dict[str, Any]:
    beside = {name: read(CONFIG / f"{name}.yaml") for name in ("figures", "claims")}
    return read(CONFIG / "config.yaml") | beside


def flatten(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings under dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        is_nested = isinstance(value, dict)
        flat |= flatten(value, f"{prefix}{key}.") if is_nested else {f"{prefix}{key}": value}
    return flat


def dump(settings: Settings) -> str:
    """As a file that gives the same settings back, over the shipped ones."""
    values = _with_removals(settings.model_dump(mode="json"), _shipped())
    return yaml.dump(values, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True)


def _with_removals(values: Any, shipped: Any) -> Any:
    if not (isinstance(values, dict) and isinstance(shipped, dict)):
        return values
    return {key: _with_removals(values.get(key), shipped.get(key)) for key in values | shipped}

"""The base of every group of settings."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec

from birdbell.errors import SettingsError
from birdbell.setting_names import fault_in

_fields = cache(msgspec.structs.fields)


class Validated(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Checks its annotated bounds when built from Python too; msgspec alone does so only when decoding."""

    def __post_init__(self) -> None:
        for field in _fields(type(self)):
            try:
                msgspec.convert(getattr(self, field.name), field.type)
            except msgspec.ValidationError as error:
                raise SettingsError(f"{field.name}: {error}") from None


Settings = TypeVar("Settings", bound=Validated)


def override(settings: Settings, overrides: Mapping[str, object]) -> Settings:
    """A copy with changes, each named by its dotted path, such as `detector.method`."""
    return settings_from(type(settings), msgspec.to_builtins(settings), overrides)


def settings_from(kind: type[Settings], tree: dict[str, Any], overrides: Mapping[str, object]) -> Settings:
    for name, value in overrides.items():
        *sections, leaf = name.split(".")
        branch = tree
        for section in sections:
            branch = branch.setdefault(section, {})
            if not isinstance(branch, dict):
                raise SettingsError(f"Bad setting {name}: {section} is not a section")
        branch[leaf] = value
    try:
        return msgspec.convert(tree, kind, strict=False)
    except msgspec.ValidationError as error:
        clash = f"Bad settings: {str(error).replace(' - at `$.', ', in `')}"
        raise SettingsError(fault_in(tree, kind) or clash) from None

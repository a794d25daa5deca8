"""Settings by their dotted names: which there are, what each takes, and what is wrong with one given."""

import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import inspect

from birdbell.wording import either


def settings_in(
    kind: type[msgspec.Struct], prefix: str = ""
) -> Iterator[tuple[str, msgspec.structs.FieldInfo]]:
    for field in msgspec.structs.fields(kind):
        if isinstance(field.type, type) and issubclass(field.type, msgspec.Struct):
            yield from settings_in(field.type, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, field


def fault_in(tree: Mapping[str, object], kind: type[msgspec.Struct]) -> str | None:
    """The first name that is unknown, or value that is not allowed. None if only their mix is wrong."""
    fields = dict(settings_in(kind))
    for name, value in _leaves(tree, fields):
        if name not in fields:
            return _unknown(name, list(fields))
        try:
            msgspec.convert(value, fields[name].type, strict=False)
        except msgspec.ValidationError:
            given = json.dumps(value, ensure_ascii=False, default=str)
            return f"{name} must be {_allowed(inspect.type_info(fields[name].type))}, not {given}"
    return None


def _leaves(
    tree: Mapping[str, Any], fields: Mapping[str, object], prefix: str = ""
) -> Iterator[tuple[str, object]]:
    for key, value in tree.items():
        name = prefix + key
        if isinstance(value, dict) and name not in fields and (value or _within(name, list(fields))):
            yield from _leaves(value, fields, f"{name}.")
        else:
            yield name, value


def _within(section: str, names: list[str]) -> list[str]:
    return [name for name in names if name.startswith(f"{section}.")]


def _unknown(name: str, names: list[str]) -> str:
    if within := _within(name, names):
        return f"{name} is a section. Name a setting in it, such as {within[0]}"
    section, _, leaf = name.rpartition(".")
    nearby = _within(section, names) or names
    namesakes = [each for each in nearby if each.endswith(f".{leaf}")]
    if likely := namesakes or get_close_matches(name, names, 1, 0.8):
        return f"There is no setting {name}. Did you mean {either(likely)}?"
    if nearby is names:
        sections = dict.fromkeys(each.partition(".")[0] for each in names)
        return f"There is no setting {name} here. A name begins with {either(sections)}"
    known = ", ".join(each.removeprefix(f"{section}.") for each in nearby)
    return f"There is no setting {name}. {section} has: {known}"


def _allowed(kind: inspect.Type) -> str:
    match kind:
        case inspect.UnionType():
            return either(_allowed(each) for each in kind.types if not isinstance(each, inspect.NoneType))
        case inspect.LiteralType():
            return either(f'"{value}"' for value in kind.values)
        case inspect.IntType() | inspect.FloatType():
            bounds = {"at least": kind.ge, "above": kind.gt, "at most": kind.le, "below": kind.lt}
            limits = " and ".join(
                f"{word} {bound:.10g}" for word, bound in bounds.items() if bound is not None
            )
            number = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return f"{number} ({limits})" if limits else number
        case inspect.BoolType():
            return "true or false"
        case inspect.VarTupleType() | inspect.FrozenSetType():
            items = "one or more items" if kind.min_length else "items"
            return f"a list in [brackets] of {items}, each {_allowed(kind.item_type)}"
        case inspect.TupleType():
            return f"a list in [brackets] of {len(kind.item_types)}, each {_allowed(kind.item_types[0])}"
        case inspect.NamedTupleType():
            return f"[{', '.join(field.name for field in kind.fields)}]"
        case _:
            return "a text"

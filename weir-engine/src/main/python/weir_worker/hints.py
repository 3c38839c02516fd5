"""Reads type hints: as a SQL type for a result, and as a conversion for an argument."""

from __future__ import annotations

import dataclasses
import datetime
import inspect
import types
import typing
from collections import abc
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

from weir_worker import results
from weir_worker.failures import Refusal

Conversion = Callable[[Any], Any]

ATOMS: dict[Any, str] = {
    bool: "boolean",
    int: "bigint",
    float: "double",
    str: "string",
    bytes: "binary",
    Decimal: "decimal(38, 18)",
    datetime.date: "date",
    datetime.datetime: "timestamp",
    datetime.timedelta: "interval day to second",
}
SEQUENCES = (list, set, frozenset, abc.Sequence, abc.Iterable, abc.Collection)
MAPPINGS = (dict, abc.Mapping)
UNIONS = (typing.Union, getattr(types, "UnionType", typing.Union))


def of(function: Any) -> dict[str, Any]:
    plain = inspect.isroutine(function) or inspect.isclass(function)
    return typing.get_type_hints(function if plain else inspect.unwrap(function))


def without_none(hint: Any) -> Any:
    others = [part for part in typing.get_args(hint) if part is not type(None)]
    return others[0] if typing.get_origin(hint) in UNIONS and len(others) == 1 else hint


def result_type(function: Any) -> str | None:
    """The SQL type of the function's results, if its hint tells."""
    return _sql_type(of(function).get("return"))


def _sql_type(hint: Any) -> str | None:
    hint = without_none(hint)
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if hint in ATOMS:
        return ATOMS[hint]
    if hint is np.ndarray:
        return "array<double>"
    if parts and (origin in SEQUENCES or (origin is tuple and parts[-1] is Ellipsis)):
        return _compose("array<{}>", parts[:1])
    if parts and origin in MAPPINGS:
        return _compose("map<{}, {}>", parts)
    if parts and origin is tuple:
        fields = {f"_{number}": part for number, part in enumerate(parts, 1)}
    else:
        fields = _fields(hint)
    pattern = "struct<" + ", ".join(f"`{name}`: {{}}" for name in fields) + ">"
    return _compose(pattern, fields.values()) if fields else None


def _compose(pattern: str, parts: abc.Iterable[Any]) -> str | None:
    names = [_sql_type(part) for part in parts]
    return None if None in names else pattern.format(*names)


def _fields(hint: Any) -> dict[str, Any]:
    """Those of a dataclass, a NamedTuple or a TypedDict."""
    if not inspect.isclass(hint):
        return {}
    if dataclasses.is_dataclass(hint):
        return {field.name: of(hint)[field.name] for field in dataclasses.fields(hint)}
    return of(hint) if hasattr(hint, "_fields") or hasattr(hint, "__total__") else {}


def cast_type(hint: Any) -> str | None:
    """The type that Spark casts an argument to. It would round the parts of any other."""
    hint = without_none(hint)
    return None if hint is Decimal else ATOMS.get(hint)


def conversion(hint: Any) -> Conversion | None:
    """Makes a value what the hint declares, where a cast has not done so."""
    hint = without_none(hint)
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    convert: Conversion | None = None
    if hint is int:
        convert = _whole_number
    elif hint is float:
        convert = float
    elif hint is Decimal:
        convert = _decimal
    elif origin is np.ndarray:
        convert = _numbers
    elif origin in SEQUENCES:
        convert = _sequence(origin, parts[0] if parts else None)
    elif origin in MAPPINGS and parts:
        convert = _mapping(*parts)
    elif _fields(hint):
        convert = _record(hint)
    return results.or_none(convert) if convert else None


def _part(hint: Any) -> Conversion:
    return conversion(hint) or (lambda value: value)


def _whole_number(value: Any) -> int:
    if not isinstance(value, str) and (value - value != 0 or value != int(value)):
        raise Refusal(f"the argument {value} is not a whole number")
    return int(value)


def _decimal(value: Any) -> Decimal:
    return Decimal(str(value))


def _numbers(value: Any) -> Any:
    return np.asarray(value)


def _sequence(origin: Any, element: Any) -> Conversion:
    build, convert = origin if origin in (set, frozenset) else list, _part(element)

    def sequence(items: Any) -> Any:
        if not isinstance(items, (list, np.ndarray)):
            raise Refusal(f"the argument {results.shown(items)} is not an array")
        return build([convert(item) for item in items])

    return sequence


def _mapping(key: Any, value: Any) -> Conversion:
    convert_key, convert_value = _part(key), _part(value)
    return lambda entries: {convert_key(k): convert_value(v) for k, v in entries.items()}


def _record(record: Any) -> Conversion:
    fields = {name: _part(hint) for name, hint in _fields(record).items()}

    def build(struct: Any) -> Any:
        given = {k.lower(): v for k, v in struct.items()} if isinstance(struct, dict) else {}
        for name in fields:
            if name.lower() not in given:
                raise Refusal(f"{record.__name__} needs a struct with the field '{name}'")
        return record(**{name: convert(given[name.lower()]) for name, convert in fields.items()})

    return build

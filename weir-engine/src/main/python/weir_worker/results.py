"""Turns Python's values into a column of a declared type. Arrow alone would round some of them."""

from __future__ import annotations

import base64
import dataclasses
import datetime
import decimal
import functools
import math
import reprlib
from collections import abc
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from weir_worker.channel import Message
from weir_worker.failures import Refusal

Fit = Callable[[Any], Any]

LARGEST_FLOAT = float(np.finfo(np.float32).max)
# Values of just these classes go to Arrow unseen, since it takes them exactly or not at all.
EXACT_CLASSES = {
    pa.bool_(): bool,
    pa.int8(): int,
    pa.int16(): int,
    pa.int32(): int,
    pa.int64(): int,
    pa.float64(): float,
    pa.string(): str,
    pa.binary(): bytes,
    pa.date32(): datetime.date,
}


class Misfit(Exception):
    """Its arguments are the value, or the part of it, that does not fit, and any advice."""


class ResultType:
    def __init__(self, schema: str, name: str, zone: str) -> None:
        self.arrow = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(schema))).field(0).type
        self._name = name
        self._fit = _fit_to(self.arrow, zone)

    def fit(self, value: Any) -> Any:
        """Gives a copy of the value that Arrow takes as it is."""
        try:
            return self._fit(value)
        except Misfit as misfit:
            part, *advice = misfit.args
            within = "" if part is value else f", because of {shown(part)}"
            message = f"the result {shown(value)} does not fit the type {self._name}{within}"
            raise Refusal(message, *advice) from None

    def column(self, values: list[Any]) -> pa.Array:
        if set(map(type, values)) <= {EXACT_CLASSES.get(self.arrow), type(None)}:
            try:
                return pa.array(values, self.arrow)
            except (OverflowError, ValueError):
                pass  # The long way names the value.
        return pa.array([self.fit(value) for value in values], self.arrow)


_known_type = functools.lru_cache(maxsize=16)(ResultType)


def wanted_by(request: Message) -> ResultType:
    header = request.header
    return _known_type(header["resultSchema"], header["resultType"], header["zone"])


def shown(value: Any) -> str:
    short = reprlib.Repr()
    short.maxother = short.maxstring = 80
    return short.repr(value)


def or_none(convert: Fit) -> Fit:
    return lambda value: None if value is None else convert(value)


def _fit_to(kind: pa.DataType, zone: str) -> Fit:
    fit = _fit_value_to(kind, zone)

    def fit_any(value: Any) -> Any:
        if isinstance(value, np.generic) and not isinstance(value, (np.datetime64, np.timedelta64)):
            value = value.item()
        return None if value is None else fit(value)

    return fit_any


def _fit_value_to(kind: pa.DataType, zone: str) -> Fit:
    if pa.types.is_integer(kind):
        return functools.partial(_integer, 1 << (kind.bit_width - 1))
    if pa.types.is_floating(kind):
        return _double if kind == pa.float64() else _float
    if pa.types.is_decimal(kind):
        return functools.partial(_decimal, kind.precision, kind.scale)
    if pa.types.is_timestamp(kind):
        return functools.partial(_timestamp, pa.lib.string_to_tzinfo(zone) if kind.tz else None)
    if pa.types.is_map(kind):
        return functools.partial(_map, _fit_to(kind.key_type, zone), _fit_to(kind.item_type, zone))
    if pa.types.is_list(kind):
        return functools.partial(_array, _fit_to(kind.value_type, zone))
    if pa.types.is_struct(kind):
        return functools.partial(_struct, {field.name: _fit_to(field.type, zone) for field in kind})
    if pa.types.is_binary(kind):
        return lambda value: bytes(_instance((bytes, bytearray, memoryview), value))
    if pa.types.is_date(kind):
        return _date
    wanted = datetime.timedelta if pa.types.is_duration(kind) else EXACT_CLASSES.get(kind, ())
    return functools.partial(_instance, wanted)


def _instance(wanted: Any, value: Any) -> Any:
    if not isinstance(value, wanted):
        raise Misfit(value)
    return value


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise Misfit(value)
    return _instance((int, float, Decimal), value)


def _integer(limit: int, value: Any) -> int:
    if _number(value) != value or not -limit <= value < limit or value != int(value):
        raise Misfit(value)
    return int(value)


def _double(value: Any) -> float:
    if isinstance(_number(value), float):
        return float(value)
    nearest = float(Decimal(value))
    if nearest != value and Decimal(repr(nearest)) != value:
        raise Misfit(value, "float(...) takes the nearest double")
    return nearest


def _float(value: Any) -> float:
    double = _double(value)
    too_large = math.isfinite(double) and abs(double) > LARGEST_FLOAT
    if too_large or (isinstance(value, int) and int(np.float32(double)) != value):
        raise Misfit(value)
    return double


def _decimal(precision: int, scale: int, value: Any) -> Decimal:
    written = Decimal(repr(value)) if isinstance(_number(value), float) else Decimal(value)
    exactly = decimal.Context(prec=precision, traps=[])
    fitted = written.quantize(Decimal(1).scaleb(-scale), context=exactly)
    if fitted != written:
        raise Misfit(value, f"to round it, return round(..., {scale})")
    return fitted


def _date(value: Any) -> Any:
    if isinstance(value, datetime.datetime):
        raise Misfit(value, "to drop the time, return its date()")
    return _instance(datetime.date, value)


def _timestamp(zone: Any, value: Any) -> Any:
    has_zone = _instance(datetime.datetime, value).tzinfo is not None
    if getattr(value, "nanosecond", 0) or (has_zone and zone is None):
        raise Misfit(value)
    if has_zone or zone is None:
        return value
    # Some versions of Arrow give pytz's zones, which know their offset only this way.
    return zone.localize(value) if hasattr(zone, "localize") else value.replace(tzinfo=zone)


def _array(element: Fit, value: Any) -> list[Any]:
    if isinstance(value, (str, bytes, abc.Mapping)):
        raise Misfit(value)
    return [element(item) for item in _instance(abc.Iterable, value)]


def _map(key: Fit, item: Fit, value: Any) -> list[tuple[Any, Any]]:
    if None in _instance(abc.Mapping, value):
        raise Misfit(None, "a map's key cannot be null")
    return [(key(k), item(v)) for k, v in value.items()]


def _struct(fields: dict[str, Fit], value: Any) -> dict[str, Any]:
    if dataclasses.is_dataclass(value):
        given = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_fields"):
        given = value._asdict()
    elif isinstance(value, (tuple, list)) and len(value) == len(fields):
        given = dict(zip(fields, value))
    else:
        given = _instance(abc.Mapping, value)
    if given.keys() != fields.keys():
        raise Misfit(value)
    return {name: fit(given[name]) for name, fit in fields.items()}

"""Turns a column of SQL values into Python's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from weir_worker.results import or_none

VECTOR_FIELDS = ["type", "size", "indices", "values"]


class Struct(dict[str, Any]):
    """A dict whose fields can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the struct has no field '{name}'; it has {', '.join(self)}")
        return self[name]


def is_vector(kind: pa.DataType) -> bool:
    """Arrow sees only the struct in which Spark keeps a vector."""
    return pa.types.is_struct(kind) and [field.name for field in kind] == VECTOR_FIELDS


def to_python(column: pa.Array) -> list[Any]:
    kind = column.type
    numbers = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)
    values: list[Any]
    # The way through NumPy is many times faster, but would turn a null number into NaN.
    if pa.types.is_string(kind) or (numbers and not column.null_count):
        values = column.to_numpy(zero_copy_only=False).tolist()
        return values
    values = column.to_pylist()
    shape = _shape(kind)
    return [shape(value) for value in values] if shape else values


def _shape(kind: pa.DataType) -> Callable[[Any], Any] | None:
    """Turns what Arrow gives for a nested value into what a function expects."""
    if is_vector(kind):
        return or_none(_vector)
    if pa.types.is_map(kind):
        item = _shape(kind.item_type) or _same
        return or_none(lambda pairs: {key: item(value) for key, value in pairs})
    if pa.types.is_struct(kind):
        fields = [(field.name, _shape(field.type) or _same) for field in kind]
        return or_none(lambda struct: Struct({name: shape(struct[name]) for name, shape in fields}))
    if pa.types.is_list(kind) and (element := _shape(kind.value_type)):
        return or_none(lambda items: [element(value) for value in items])
    return None


def _same(value: Any) -> Any:
    return value


def _vector(stored: dict[str, Any]) -> Any:
    if stored["indices"] is None:
        return np.array(stored["values"], dtype=float)
    dense = np.zeros(stored["size"])
    dense[stored["indices"]] = stored["values"]
    return dense

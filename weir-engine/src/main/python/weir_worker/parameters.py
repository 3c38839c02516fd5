"""What a function declares of its arguments."""

from __future__ import annotations

from typing import Any, NamedTuple

import pyarrow as pa

from weir_worker import arguments, hints


class Parameter(NamedTuple):
    """`cast` is the SQL type that Spark gives the argument first, if there is one."""

    name: str
    cast: str | None
    hint: Any

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, "cast": self.cast}

    def values(self, column: pa.Array) -> list[Any]:
        values = arguments.to_python(column)
        convert = hints.conversion(self.hint)
        done = self.cast and (pa.types.is_integer(column.type) or self.cast == "double")
        return values if done or not convert else [convert(value) for value in values]

    def skips_null(self) -> bool:
        """As for a primitive in Java and Scala."""
        return self.hint in (int, float, bool)


ANY = Parameter("...", None, None)

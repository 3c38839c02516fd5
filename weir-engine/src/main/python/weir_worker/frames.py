"""Tables as pandas sees them, alike in training and in scoring."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from weir_worker import arguments


def to_frame(names: Sequence[str], columns: Sequence[pa.Array]) -> Any:
    import pandas as pd  # A model without feature names does not need it.

    series = {}
    for name, column in zip(names, columns):
        if pa.types.is_nested(column.type):
            series[name] = pd.Series(arguments.to_python(column), dtype=object)
        else:
            series[name] = without_decimals(column).to_pandas()
    return pd.DataFrame(series)


def without_decimals(column: pa.Array) -> pa.Array:
    """By way of text, since Arrow's own cast can miss the nearest double."""
    if pa.types.is_decimal(column.type):
        return column.cast(pa.string()).cast(pa.float64())
    return column.cast(pa.float64()) if pa.types.is_null(column.type) else column

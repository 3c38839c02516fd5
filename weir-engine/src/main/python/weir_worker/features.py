"""Arranges a call's arguments as the matrix or DataFrame that a model takes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from weir_worker import arguments, batches, categories, frames
from weir_worker.failures import Refusal

# Sparse vectors are made dense, so wide ones go a few at a time.
MOST_CELLS = 8_000_000


class Features:
    def __init__(self, model: Any, pass_nulls: bool, widened: list[str]) -> None:
        """The widened columns had whole numbers and nulls in training, and so were floats."""
        names = getattr(model, "feature_names_in_", None)
        self.names: list[str] | None = None if names is None else [str(name) for name in names]
        self.count: int | None = getattr(model, "n_features_in_", None)
        self._pass_nulls = pass_nulls
        self._widened = widened
        self._text_categories = categories.are_text(model, self.names or [])

    def check(self, given: list[pa.Array], column_names: list[str]) -> None:
        """Finds the mistakes that show without any row."""
        if self._is_packed(given):
            kind = given[0].type
            if pa.types.is_list(kind) and not _is_number(kind.value_type):
                raise Refusal("the model takes an array of numbers; pass other values in a struct")
            return
        columns = self._columns(given)
        wanted = [name.lower() for name in self.names or ()]
        for at, name in enumerate(column_names):
            if name.lower() in wanted and name.lower() != wanted[at]:
                raise Refusal(
                    f"argument {at + 1} is '{name}', where the model takes '{wanted[at]}'; "
                    "put them in its order, or in a struct(...), which is matched by name"
                )
        for name, column in zip(self.names or (), columns):
            self._check_category(name, column.type)

    def _check_category(self, name: str, kind: pa.DataType) -> None:
        """An encoder that ignores unknown values would take '2' and 2 for different ones."""
        is_text = pa.types.is_string(kind)
        if self._text_categories.get(name, is_text) != is_text and not pa.types.is_null(kind):
            raise Refusal(
                f"the model's categories of '{name}' are {'not ' if is_text else ''}text, "
                f"and it is given {kind}; cast the column to the type that it had in training"
            )

    def _scorable(self, batch: pa.RecordBatch) -> Any:
        """Marks the rows that the model is asked about."""
        given = batch.columns
        if self._is_packed(given) or self._is_struct(given):
            marks = batches.is_valid(given[0])
        else:
            marks = np.ones(batch.num_rows, dtype=bool)
        if self._pass_nulls:
            return marks
        if not self._is_packed(given):
            for column in self._columns(given):
                marks &= batches.is_valid(column)
        elif pa.types.is_list(given[0].type) and given[0].values.null_count:
            owners = given[0].value_parent_indices().to_numpy()
            marks[owners[~batches.is_valid(given[0].values)]] = False
        return marks

    def alike(self, batch: pa.RecordBatch) -> Iterator[Any]:
        """Marks the scorable rows, in groups that have their nulls in the same columns.

        One null turns a column of whole numbers into floats, for the other rows too.
        """
        marks = self._scorable(batch)
        changeable = [
            batches.is_valid(column)
            for column in ([] if self._is_packed(batch.columns) else self._columns(batch.columns))
            if self._pass_nulls and column.null_count and _changes_with_nulls(column.type)
        ]
        if not changeable:
            yield marks
            return
        _, groups = np.unique(np.column_stack(changeable), axis=0, return_inverse=True)
        for group in np.unique(groups):
            yield marks & (groups.ravel() == group)

    def portions(self, given: list[pa.Array]) -> Iterator[Any]:
        if self._is_packed(given):
            yield from map(self.named, self._matrices(given[0]))
            return
        columns = self._columns(given)
        if self.names:
            frame = frames.to_frame(self.names, columns)
            for name, column in zip(self.names, columns):
                if name in self._widened and pa.types.is_integer(column.type):
                    frame[name] = frame[name].astype(float)
            yield frame
            return
        values = [frames.without_decimals(each).to_numpy(zero_copy_only=False) for each in columns]
        # A pipeline that starts with a text vectorizer takes a plain sequence of documents.
        documents = self.count is None and [each.type for each in columns] == [pa.string()]
        yield values[0] if documents else np.column_stack(values)

    def named(self, matrix: Any) -> Any:
        if not self.names:
            return matrix
        import pandas as pd

        return pd.DataFrame(matrix, columns=self.names)

    def _is_packed(self, given: list[pa.Array]) -> bool:
        return len(given) == 1 and (
            arguments.is_vector(given[0].type)
            or pa.types.is_list(given[0].type)
            or (pa.types.is_null(given[0].type) and self.count != 1)
        )

    def _is_struct(self, given: list[pa.Array]) -> bool:
        return len(given) == 1 and pa.types.is_struct(given[0].type)

    def _columns(self, given: list[pa.Array]) -> list[pa.Array]:
        if self._is_struct(given):
            fields = [field.name for field in given[0].type]
            given = given[0].flatten()
            if self.names:
                return [given[_position(name, fields)] for name in self.names]
        self._require_size(len(given), self.count or len(given))
        return given

    def _require_size(self, size: int, wanted: int) -> None:
        if size != wanted or not size:
            names = f" ({', '.join(self.names)})" if self.names else ""
            raise Refusal(
                f"the model takes {wanted or 'some'} features{names}, but is given {size}"
            )

    def _matrices(self, column: pa.Array) -> Iterator[Any]:
        if pa.types.is_list(column.type):
            width = self._width(_lengths(column))
            yield _numbers(column).reshape(len(column), width)
            return
        sizes, values = column.field("size"), column.field("values")
        sparse = batches.is_valid(sizes)
        width = self._width(np.where(sparse, sizes.fill_null(0).to_numpy(), _lengths(values)))
        step = max(1, MOST_CELLS // width)
        for start in range(0, len(column), step):
            yield _dense(column.slice(start, step), width)

    def _width(self, sizes: Any) -> int:
        width = int(self.count or sizes[0])
        wrong = sizes[sizes != width]
        self._require_size(int(wrong[0]) if len(wrong) else width, width)
        return width


def _position(name: str, fields: list[str]) -> int:
    lowered = [field.lower() for field in fields]
    if name in fields:
        return fields.index(name)
    if lowered.count(name.lower()) != 1:
        raise Refusal(
            f"the model takes the feature '{name}', and the struct has {', '.join(fields)}"
        )
    return lowered.index(name.lower())


def _is_number(kind: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    return pa.types.is_null(kind) or any(test(kind) for test in tests)


def _changes_with_nulls(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_boolean(kind))


def _lengths(lists: pa.Array) -> Any:
    return lists.value_lengths().fill_null(0).to_numpy()


def _numbers(lists: pa.Array) -> Any:
    """A copy, since some models scale their input in place."""
    return frames.without_decimals(lists.flatten()).to_numpy(zero_copy_only=False).astype(float)


def _dense(vectors: pa.Array, width: int) -> Any:
    values, indices = vectors.field("values"), vectors.field("indices")
    if indices.null_count == len(vectors):
        return _numbers(values).reshape(len(vectors), width)
    lengths = _lengths(values)
    rows = np.repeat(np.arange(len(vectors)), lengths)
    places = np.arange(len(rows)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    places[batches.is_valid(indices)[rows]] = indices.flatten().to_numpy()
    matrix = np.zeros((len(vectors), width))
    matrix[rows, places] = _numbers(values)
    return matrix

"""Reads, narrows and writes Arrow batches."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa

from weir_worker.channel import Message


def read(request: Message) -> pa.RecordBatch:
    return pa.ipc.open_stream(request.payload).read_next_batch()


def reply(*columns: pa.Array) -> Message:
    batch = pa.record_batch(list(columns), names=[f"_{at}" for at in range(len(columns))])
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return Message({}, sink.getvalue().to_pybytes())


def is_valid(column: pa.Array) -> Any:
    """Marks the rows that are not null."""
    if not column.null_count:
        return np.ones(len(column), dtype=bool)
    return column.is_valid().to_numpy(zero_copy_only=False)


def only(batch: pa.RecordBatch, marks: Any) -> pa.RecordBatch:
    return batch if marks.all() else batch.filter(pa.array(marks))


def spread(column: pa.Array, marks: Any) -> pa.Array:
    """Undoes `only`, with a null for each row that it left out."""
    return column if marks.all() else column.take(pa.array(np.cumsum(marks) - 1, mask=~marks))

"""An aggregate. The JVM keeps each group's state, pickled, and sends it along with its new rows."""

from __future__ import annotations

import contextlib
import pickle
from typing import Any

import pyarrow as pa

from weir_worker import arguments, batches, hints, results, script
from weir_worker.channel import Message
from weir_worker.failures import Refusal
from weir_worker.jython import Cells, StructType
from weir_worker.parameters import ANY, Parameter

# What a row of a request does, as numbered in PythonAccumulator.
BEGIN, ADD, MERGE = range(3)
WHOLE_NUMBERS = ("tinyint", "smallint", "int", "bigint")


class Buffer(Cells):
    """It grows as cells are set, so that bufferSchema may be left out."""

    __slots__ = ()
    __setitem__ = Cells.update  # type: ignore[assignment]


def start(setup: Message) -> Aggregate:
    module = script.run(script.compile_source(setup.header))
    return Aggregate(script.instance(module, setup.header.get("className"), "update"))


class Aggregate:
    def __init__(self, function: Any) -> None:
        self._function = function
        self._initialize = script.method_of(function, "initialize")
        self._update = script.method_of(function, "update")
        self._evaluate = script.method_of(function, "evaluate")
        self._width = len(self._fields("bufferSchema") or ())
        fields = self._fields("inputSchema")
        self._any_arguments = fields is None
        self._parameters = [
            Parameter(name, str(kind), int if kind in WHOLE_NUMBERS else None)
            for name, kind in fields or ()
        ]

    def _declared(self, name: str) -> Any:
        found = getattr(self._function, name, None)
        return found() if callable(found) else found

    def _fields(self, name: str) -> list[tuple[str, Any]] | None:
        schema = self._declared(name)
        if schema is not None and not isinstance(schema, StructType):
            raise Refusal(
                f"{name} must give a StructType of org.apache.spark.sql.types, or be left out"
            )
        return None if schema is None else schema.fields

    def describe(self) -> dict[str, Any]:
        declared = self._declared("dataType")
        parameters = [ANY] if self._any_arguments else self._parameters
        return {
            "result": str(declared) if declared else hints.result_type(self._evaluate),
            "parameters": [parameter.describe() for parameter in parameters],
            "required": len(self._parameters),
            "repeats": self._any_arguments,
            "merges": callable(getattr(self._function, "merge", None)),
        }

    def answer(self, request: Message) -> Message:
        """Gives each group's new state, whether it has a result, and the result."""
        steps, states, *given = batches.read(request).columns
        parameters = self._parameters or [ANY] * len(given)
        columns = [parameter.values(column) for parameter, column in zip(parameters, given)]
        rows = zip(*columns) if columns else [()] * len(steps)
        buffers: list[Buffer] = []
        update = self._update
        for step, state, row in zip(arguments.to_python(steps), _bytes(states), rows):
            if step == ADD:
                _require_in_place(update(buffers[-1], Cells(row)), buffers[-1], "update")
            elif step == MERGE:
                merged = self._function.merge(buffers[-1], self._restore(state))
                _require_in_place(merged, buffers[-1], "merge")
            else:
                buffers.append(self._restore(state))
        # Stored first, since evaluate may change its buffer.
        stored = [_store(buffer) for buffer in buffers]
        result = results.wanted_by(request)
        found: dict[int, Any] = {}
        if request.header["evaluate"]:
            found[0] = result.fit(self._evaluate(buffers[0]))
            for at in range(1, len(buffers)):
                # Only the first was asked for. If another is, its failure comes again.
                with contextlib.suppress(Exception):
                    found[at] = result.fit(self._evaluate(buffers[at]))
        return batches.reply(
            pa.array(stored, pa.binary()),
            pa.array([at in found for at in range(len(buffers))], pa.bool_()),
            pa.array([found.get(at) for at in range(len(buffers))], result.arrow),
        )

    def _restore(self, state: bytes | None) -> Buffer:
        if state is not None:
            return Buffer(pickle.loads(state))
        buffer = Buffer([None] * self._width)
        _require_in_place(self._initialize(buffer), buffer, "initialize")
        if not buffer:
            raise Refusal(
                "initialize must set the buffer, as in buffer[0] = 0",
                "all groups share self, so it cannot hold their state",
            )
        return buffer


def _bytes(column: pa.Array) -> list[bytes | None]:
    values: list[bytes | None] = column.to_numpy(zero_copy_only=False).tolist()
    return values


def _require_in_place(returned: Any, buffer: Buffer, method: str) -> None:
    """A state that is returned rather than set would be lost without a word."""
    if returned is not None and returned is not buffer:
        raise Refusal(f"{method} must change the buffer, and not return {results.shown(returned)}")


def _store(buffer: Buffer) -> bytes:
    try:
        return pickle.dumps(list(buffer), protocol=5)
    except (pickle.PicklingError, TypeError, AttributeError) as failure:
        raise Refusal(f"the buffer holds a value that cannot be pickled: {failure}") from None

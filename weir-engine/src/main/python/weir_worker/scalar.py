"""A function of one row."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Callable, Iterator
from types import MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import pyarrow as pa

from weir_worker import batches, hints, results, script
from weir_worker.channel import Message
from weir_worker.failures import Refusal
from weir_worker.parameters import Parameter


def start(setup: Message) -> Scalar:
    module = script.run(script.compile_source(setup.header))
    return Scalar(_entry(module, setup.header.get("className"), setup.header.get("methodName")))


def _entry(module: ModuleType, class_name: str | None, name: str | None) -> Callable[..., Any]:
    wanted = name or "apply"
    functions = script.defined(module, lambda value: callable(value) and not inspect.isclass(value))
    classes = script.defined(module, inspect.isclass)
    function: Callable[..., Any] | None = None
    if class_name is None and callable(getattr(module, wanted, None)):
        function = getattr(module, wanted)
    elif class_name is None and not any(hasattr(found, wanted) for found in classes.values()):
        if name is None and len(functions) == 1:
            (function,) = functions.values()
        elif functions:
            known = ", ".join(functions)
            raise Refusal(f"the source has no function '{wanted}'", f"methodName chooses: {known}")
        elif any(hasattr(found, "evaluate") for found in classes.values()):
            raise Refusal('the source defines an aggregate, so udfType must be "udaf"')
    if function is None:
        return script.method_of(script.instance(module, class_name, wanted), wanted)
    # Byzer puts a class around a bare function, which therefore takes self.
    if list(inspect.signature(function).parameters)[:1] != ["self"]:
        return function
    owner = SimpleNamespace()
    vars(owner).update({key: MethodType(found, owner) for key, found in functions.items()})
    return MethodType(function, owner)


class Scalar:
    def __init__(self, function: Callable[..., Any]) -> None:
        if inspect.iscoroutinefunction(function):
            raise Refusal("an async function cannot be called from SQL")
        self._function = function
        self._parameters: list[Parameter] = []
        self._required = 0
        self._repeats = False
        declared = hints.of(function)
        for name, given in inspect.signature(function).parameters.items():
            required = given.default is given.empty
            if given.kind is given.KEYWORD_ONLY and required:
                raise Refusal(f"the parameter '{name}' is keyword-only, and SQL passes by position")
            if given.kind not in (given.KEYWORD_ONLY, given.VAR_KEYWORD):
                hint = declared.get(name)
                self._parameters.append(Parameter(name, hints.cast_type(hint), hint))
                self._repeats = given.kind is given.VAR_POSITIONAL
                self._required += required and not self._repeats

    def describe(self) -> dict[str, Any]:
        return {
            "result": hints.result_type(self._function),
            "parameters": [parameter.describe() for parameter in self._parameters],
            "required": self._required,
            "repeats": self._repeats,
        }

    def answer(self, request: Message) -> Message:
        batch, result = batches.read(request), results.wanted_by(request)
        last = len(self._parameters) - 1
        parameters = [self._parameters[min(at, last)] for at in range(batch.num_columns)]
        called = np.ones(batch.num_rows, dtype=bool)
        for parameter, column in zip(parameters, batch.columns):
            if column.null_count and parameter.skips_null():
                called &= batches.is_valid(column)
        batch = batches.only(batch, called)
        columns = [each.values(column) for each, column in zip(parameters, batch.columns)]
        calls = _calls(self._function, columns, batch.num_rows)
        # A nested value is copied at once, since the function may fill it again for the next row.
        nested = pa.types.is_nested(result.arrow)
        values = list(map(result.fit, calls) if nested else calls)
        if len(values) < batch.num_rows:
            # A StopIteration has ended the loop without a word. Here it is seen.
            self._function(*(column[len(values)] for column in columns))
            raise StopIteration
        found = pa.array(values, result.arrow) if nested else result.column(values)
        return batches.reply(batches.spread(found, called))


def _calls(function: Callable[..., Any], columns: list[list[Any]], rows: int) -> Iterator[Any]:
    return map(function, *columns) if columns else itertools.starmap(function, [()] * rows)

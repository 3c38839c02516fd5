"""Collects a table, runs the source on it, and gives back the pickled model."""

from __future__ import annotations

import dis
import inspect
import numbers
from collections.abc import Mapping
from types import CodeType, ModuleType
from typing import Any

import pyarrow as pa

from weir_worker import batches, frames, results, script
from weir_worker.channel import Message
from weir_worker.failures import Refusal
from weir_worker.model import require_fitted

CONTRACT = "define train(df) and return the fitted model, or leave it in the variable model"


def start(setup: Message) -> Training:
    return Training(setup.header)


class Training:
    def __init__(self, setup: dict[str, Any]) -> None:
        self._code = script.compile_source(setup)
        self._batches: list[pa.RecordBatch] = []

    def describe(self) -> dict[str, Any]:
        return {}

    def answer(self, request: Message) -> Message:
        """A request brings rows, until one without any starts the training."""
        if request.payload:
            self._batches.append(batches.read(request))
            return Message({})
        frame, widened = self._take_frame()
        module = script.run(self._code, df=frame)
        model, metrics = _outcome(self._code, module, frame)
        if not any(hasattr(model, method) for method in ("predict", "transform")):
            raise Refusal(f"{results.shown(model)} is not a model: it has no predict", CONTRACT)
        require_fitted(model)
        if not isinstance(metrics, Mapping) or not all(
            isinstance(value, numbers.Real) for value in metrics.values()
        ):
            raise Refusal(f"the metrics must be a dict of numbers, not {results.shown(metrics)}")
        header = {
            "estimator": f"{type(model).__module__}.{type(model).__qualname__}",
            "widened": widened,
            # As text, since JSON has no NaN.
            "metrics": {str(name): _java_text(float(value)) for name, value in metrics.items()},
        }
        return Message(header, _pickled(model, module))

    def _take_frame(self) -> tuple[Any, list[str]]:
        """Also names the columns of whole numbers that pandas makes floats, for their nulls."""
        table = pa.Table.from_batches(self._batches)
        self._batches.clear()
        widened = [
            name
            for name, column in zip(table.column_names, table.columns)
            if pa.types.is_integer(column.type) and column.null_count
        ]
        return frames.to_frame(table.column_names, table.columns), widened


def _outcome(code: CodeType, module: ModuleType, frame: Any) -> tuple[Any, Any]:
    found = None
    if function := _trainer(code, module):
        takes = list(inspect.signature(function).parameters)
        given = [None, frame] if takes[:1] == ["self"] else [frame]
        found = function(*given[: len(takes)])
    if found is None:
        found = getattr(module, "model", None)
    if found is None:
        raise Refusal("the code gives no model", CONTRACT)
    if isinstance(found, tuple) and len(found) == 2:
        return found
    metrics = getattr(module, "metrics", None)
    return found, metrics if isinstance(metrics, Mapping) else {}


def _trainer(code: CodeType, module: ModuleType) -> Any:
    """The function to call, unless the source has made its model by itself."""
    functions = script.defined(module, inspect.isfunction)
    has_model = hasattr(module, "model")
    used = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_NAME"}
    for name in ("train", "fit", "apply"):
        if name in functions and not (has_model and name in used):
            return functions[name]
    return next(iter(functions.values())) if len(functions) == 1 and not has_model else None


def _java_text(number: float) -> str:
    return repr(number).replace("nan", "NaN").replace("inf", "Infinity")


def _pickled(model: Any, module: ModuleType) -> bytes:
    """The source's own functions and classes go in whole, since no other process has them."""
    try:
        from joblib.externals import cloudpickle
    except ImportError:
        import cloudpickle  # type: ignore[no-redef]

    cloudpickle.register_pickle_by_value(module)
    saved: bytes = cloudpickle.dumps(model)
    return saved

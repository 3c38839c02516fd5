"""A saved model in the style of scikit-learn."""

from __future__ import annotations

import contextlib
import io
import json
import pickle
from typing import Any

import numpy as np
import pyarrow as pa

from weir_worker import batches, failures, results, script
from weir_worker.channel import Message
from weir_worker.failures import Refusal
from weir_worker.features import Features

SQL_TYPES = {bool: "boolean", int: "bigint", float: "double", str: "string"}


def start(setup: Message) -> Model:
    return Model(_load(setup.payload), setup.header)


def _load(saved: bytes) -> Any:
    try:
        from joblib import load
    except ModuleNotFoundError:
        load = pickle.load
    try:
        return load(io.BytesIO(saved))
    except ModuleNotFoundError:
        raise
    except Exception as failure:
        raise Refusal(
            f"the file cannot be read with joblib or pickle: {failures.summary(failure)}"
        ) from None


def require_fitted(model: Any) -> None:
    if type(model).__module__.startswith("sklearn."):
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

        try:
            check_is_fitted(model)
        except NotFittedError:
            raise Refusal(f"the {type(model).__name__} is not fitted; call its fit") from None


class Model:
    def __init__(self, model: Any, setup: dict[str, Any]) -> None:
        require_fitted(model)
        self._model = model
        self._method = setup["method"]
        self._score = script.method_of(model, self._method)
        self._features = Features(model, setup["passNulls"], json.loads(setup["widened"]))

    def describe(self) -> dict[str, Any]:
        return {"result": self._result_type(), "features": self._features.names}

    def _result_type(self) -> str:
        if self._method == "predict_proba":
            return "array<double>"
        examples = getattr(self._model, "classes_", getattr(self._model, "labels_", [0.0]))
        # A made-up row shows the shape too, but a pipeline may well refuse it.
        with contextlib.suppress(Exception):
            examples = self._score(self._features.named(np.zeros((1, self._features.count or 0))))
        example = np.asarray(examples[0])
        atom = SQL_TYPES.get(type(example.ravel().tolist()[0]), "double")
        return f"array<{atom}>" if example.ndim else atom

    def answer(self, request: Message) -> Message:
        batch, result = batches.read(request), results.wanted_by(request)
        if "columnNames" in request.header:
            self._features.check(batch.columns, request.header["columnNames"])
            return Message({})
        found = [pa.array([], result.arrow)]
        places = np.full(batch.num_rows, -1)
        for rows in self._features.alike(batch):
            if rows.any():
                places[rows] = places.max() + 1 + np.arange(rows.sum())
                for portion in self._features.portions(batches.only(batch, rows).columns):
                    found.append(self._column(portion, result))
        return batches.reply(pa.concat_arrays(found).take(pa.array(places, mask=places < 0)))

    def _column(self, portion: Any, result: results.ResultType) -> pa.Array:
        scores = np.asarray(self._score(portion))
        if scores.shape[:1] != (len(portion),):
            raise Refusal(f"{self._method} gave the shape {scores.shape} for {len(portion)} rows")
        if scores.dtype.kind in "bif" and scores.ndim <= 2:
            column = pa.array(scores.ravel())
            if scores.ndim == 2:
                offsets = np.arange(len(scores) + 1, dtype=np.int32) * scores.shape[1]
                column = pa.ListArray.from_arrays(offsets, column)
            if column.type == result.arrow:
                return column.cast(result.arrow)
        return result.column(scores.tolist())

"""Finds the columns that a scikit-learn model reads as categories."""

from __future__ import annotations

from typing import Any


def are_text(model: Any, columns: list[str]) -> dict[str, bool]:
    """Tells, for each column that goes straight to an encoder, whether its categories are text."""
    steps = [step for _, step in getattr(model, "steps", [(None, model)])]
    # An imputer hands its columns on as they are.
    first = next((step for step in steps if type(step).__name__ != "SimpleImputer"), None)
    found: dict[str, bool] = {}
    for _, branch, _ in getattr(first, "transformers_", []):
        names = [str(name) for name in getattr(branch, "feature_names_in_", [])]
        found.update(are_text(branch, names))
    known = getattr(first, "categories_", None)
    if known is not None and len(known) == len(columns):
        for name, values in zip(columns, known):
            found[name] = any(isinstance(value, str) for value in values)
    return found

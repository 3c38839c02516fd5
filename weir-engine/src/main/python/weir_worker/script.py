"""Runs the source in a script as a module, and finds what it defines."""

from __future__ import annotations

import inspect
import sys
import textwrap
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from weir_worker import failures, jython
from weir_worker.failures import Refusal

MODULE = "weir_script"


def compile_source(setup: dict[str, Any]) -> CodeType:
    source = textwrap.dedent(setup["source"])
    return compile(source, failures.file_name(setup), "exec", dont_inherit=True)


def run(code: CodeType, **given: Any) -> ModuleType:
    jython.install()
    module = sys.modules[MODULE] = ModuleType(MODULE)
    vars(module).update(given)
    exec(code, vars(module))
    return module


def defined(module: ModuleType, kind: Callable[[Any], bool]) -> dict[str, Any]:
    """The functions or classes that the source defines rather than imports."""
    return {
        name: value
        for name, value in vars(module).items()
        if kind(value) and getattr(value, "__module__", None) == MODULE
    }


def instance(module: ModuleType, class_name: str | None, method: str) -> Any:
    """An object of the named class, or else of the one class that has the method."""
    classes = defined(module, inspect.isclass)
    if class_name is None:
        fitting = [name for name, found in classes.items() if hasattr(found, method)]
        if len(fitting) != 1:
            raise Refusal(
                f"{' and '.join(fitting)} each have a method '{method}'; choose with className"
                if fitting
                else f"the source defines nothing with the method or name '{method}'"
            )
        class_name = fitting[0]
    found = getattr(module, class_name, None)
    if not inspect.isclass(found):
        known = ", ".join(classes) or "none"
        raise Refusal(f"the source has no class '{class_name}'; it defines {known}")
    return found()


def method_of(owner: Any, name: str) -> Callable[..., Any]:
    found: Callable[..., Any] | None = getattr(owner, name, None)
    if found is None or not callable(found):
        raise Refusal(f"{type(owner).__name__} has no method '{name}'")
    return found

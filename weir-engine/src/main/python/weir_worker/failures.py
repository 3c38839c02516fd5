"""Describes an exception in the terms of the script."""

from __future__ import annotations

import sys
import traceback
from typing import Any

MOST_FRAMES = 12
PACKAGES = {"sklearn": "scikit-learn", "yaml": "pyyaml", "PIL": "pillow", "cv2": "opencv-python"}
OWN_PACKAGES = ("numpy", "pyarrow")


class Refusal(Exception):
    """A mistake that Weir finds. Its arguments are the message and any notes."""


def file_name(setup: dict[str, Any]) -> str:
    """The name under which the script's source is compiled."""
    return f"<{setup.get('script')}>"


def report(failure: BaseException, setup: dict[str, Any]) -> dict[str, Any]:
    """Gives the message, the line within the source, and notes."""
    if isinstance(failure, SyntaxError) and failure.filename == file_name(setup):
        return {"error": f"{type(failure).__name__}: {failure.msg}", "line": failure.lineno}
    frames = [
        frame
        for frame in traceback.extract_tb(failure.__traceback__)
        if "weir_worker" not in frame.filename and not frame.filename.startswith("<frozen")
    ]
    lines = [frame.lineno for frame in frames if frame.filename == file_name(setup)]
    if isinstance(failure, Refusal):
        message, *notes = failure.args
    elif isinstance(failure, ModuleNotFoundError) and failure.name and "." not in failure.name:
        message, *notes = _missing(failure.name)
    else:
        message, notes = summary(failure), _traceback(frames, setup)
        if failure.__cause__ is not None:
            notes.append(f"caused by {summary(failure.__cause__)}")
        if isinstance(failure, MemoryError):
            notes.append("keep less in memory, or leave Python more: WEIR_JAVA_OPTS=-Xmx4g")
    return {"error": message, "line": lines[-1] if lines else 0, "notes": notes}


def summary(failure: BaseException) -> str:
    return traceback.format_exception_only(type(failure), failure)[0].strip()


def _missing(module: str) -> list[str]:
    package = PACKAGES.get(module, module)
    wanted = " ".join(OWN_PACKAGES) if module in OWN_PACKAGES else package
    return [
        f"the Python package '{package}' is not installed for {sys.executable}",
        f"install it with: {sys.executable} -m pip install {wanted}",
        'or name another interpreter with pythonExec="..."',
    ]


def _traceback(frames: list[traceback.FrameSummary], setup: dict[str, Any]) -> list[str]:
    shown = [_frame(frame, setup) for frame in frames]
    if len(shown) > MOST_FRAMES:
        shown[MOST_FRAMES // 2 : -MOST_FRAMES // 2] = [f"  ({len(shown) - MOST_FRAMES} more calls)"]
    return ["traceback, innermost call last:", *shown] if shown else []


def _frame(frame: traceback.FrameSummary, setup: dict[str, Any]) -> str:
    if frame.filename == file_name(setup) and 0 < (frame.lineno or 0) <= len(setup["lines"]):
        index = (frame.lineno or 0) - 1
        text = setup["source"].split("\n")[index].strip()
        return f"  {setup['lines'][index]}, in {frame.name}: {text}"
    return f"  {frame.filename}, line {frame.lineno}, in {frame.name}"

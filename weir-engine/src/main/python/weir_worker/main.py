"""Sets up the one program that the first request names, and answers requests for it."""

from __future__ import annotations

import faulthandler
import importlib
import os
import sys
from typing import Any, Protocol

from weir_worker import failures, supervisor
from weir_worker.channel import Channel, Message
from weir_worker.failures import Refusal

OLDEST_PYTHON = (3, 9)


class Program(Protocol):
    def describe(self) -> dict[str, Any]: ...

    def answer(self, request: Message) -> Message: ...


def main() -> None:
    supervisor.fork_worker()
    faulthandler.enable()
    channel = Channel()
    setup = channel.receive()
    if setup is None:
        return
    try:
        program = _start(setup)
        channel.send(Message(program.describe()))
    except BaseException as failure:
        channel.send(Message(failures.report(failure, setup.header)))
        return
    while (request := channel.receive()) is not None:
        try:
            reply = program.answer(request)
        except BaseException as failure:
            reply = Message(failures.report(failure, setup.header))
        channel.send(reply)


def _start(setup: Message) -> Program:
    if sys.version_info < OLDEST_PYTHON:
        raise Refusal(f"Weir needs Python 3.9 or later, and {sys.executable} is older")
    kind = setup.header["kind"]
    if kind != "training":
        # Spark already runs a task on each core.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Imported only now, so that a missing package can be reported.
    program: Program = importlib.import_module(f"weir_worker.{kind}").start(setup)
    return program

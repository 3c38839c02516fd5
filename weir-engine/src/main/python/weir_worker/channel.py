"""The pipes to the JVM. A message is two lengths, a JSON header, and bytes."""

from __future__ import annotations

import json
import os
import struct
import sys
from typing import Any, NamedTuple

GREETING = b"\nweir-worker\n"
LENGTHS = struct.Struct(">ii")


class Message(NamedTuple):
    header: dict[str, Any]
    payload: bytes = b""


class Channel:
    """Takes standard input and output away from the user's code, native libraries included."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._replies.write(GREETING)
        self._replies.flush()

    def receive(self) -> Message | None:
        lengths = self._requests.read(LENGTHS.size)
        if len(lengths) < LENGTHS.size:
            return None
        header, payload = LENGTHS.unpack(lengths)
        return Message(json.loads(self._requests.read(header)), self._requests.read(payload))

    def send(self, reply: Message) -> None:
        sys.stderr.flush()
        header = json.dumps(reply.header).encode()
        self._replies.write(LENGTHS.pack(len(header), len(reply.payload)) + header)
        self._replies.write(reply.payload)
        self._replies.flush()

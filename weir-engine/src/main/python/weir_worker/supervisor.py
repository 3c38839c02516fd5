"""Makes sure that a worker, and whatever it starts, ends when the JVM does."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import threading


def fork_worker() -> None:
    """Returns in a child. This process stays to watch, since a stuck worker can watch nothing."""
    # Ctrl-C is for the JVM, which then stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Unlike a mere group, a session is not stopped for printing to the terminal.
    with contextlib.suppress(PermissionError):
        os.setsid()
    worker = os.fork()
    if worker == 0:
        os.setpgid(0, 0)
        return

    def stop(*_: object) -> None:
        with contextlib.suppress(OSError):
            os.killpg(worker, signal.SIGKILL)

    def stop_on_hang_up() -> None:
        requests = select.poll()
        requests.register(0, select.POLLHUP)
        requests.poll()
        stop()

    # Whichever of the two runs first makes the group.
    with contextlib.suppress(OSError):
        os.setpgid(worker, worker)
    signal.signal(signal.SIGTERM, stop)
    os.close(1)
    threading.Thread(target=stop_on_hang_up, daemon=True).start()
    _, status = os.waitpid(worker, 0)
    stop()
    os._exit(128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status))

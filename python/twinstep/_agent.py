"""What runs on a Dask worker. It is sent by value, so it may import only what Dask brings."""

import socket
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Sequence

from distributed import get_worker


def command(program: Sequence[str] | None) -> list[str]:
    """The words that start Twinstep on this machine."""
    return list(program or [sys.executable, "-P", "-m", "twinstep"])


class Agent:
    """A process that runs one engine. It ends when this object does, or this worker."""

    def __init__(self, program: Sequence[str] | None) -> None:
        self.scratch = tempfile.TemporaryDirectory(
            dir=get_worker().local_directory, ignore_cleanup_errors=True
        )
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.link = ours.makefile("rwb")
            process = subprocess.Popen(
                [*command(program), "work", self.scratch.name],
                stdin=theirs,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        self.output: deque[bytes] = deque(maxlen=8)
        self.watcher = threading.Thread(target=_watch, args=(process, self.output), daemon=True)
        self.watcher.start()

    def __call__(self, order: bytes) -> bytes:
        try:
            self.link.write(order)
            self.link.flush()
            reply = self.link.readline()
        except OSError:
            reply = b""
        if not reply.endswith(b"\n"):
            self.watcher.join(2)
            raise ChildProcessError(b"".join(self.output).decode(errors="replace"))
        return reply

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        # Dask moves results off a worker that retires. The driver then starts another agent.
        return type(None), ()


def _watch(process: "subprocess.Popen[bytes]", output: deque[bytes]) -> None:
    with process:
        output.extend(process.stdout or ())
    output.append(f"(it ended with the status {process.returncode})".encode())

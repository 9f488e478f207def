"""What runs on a Dask worker. It is sent by value, so it may import only what Dask brings."""

import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Sequence

from distributed import get_worker

# An agent sends an empty line every second. These are the seconds to wait for the first, and then.
TO_START, SILENCE = 120, 20


def command(program: Sequence[str] | None) -> list[str]:
    """The words that start Twinstep on this machine."""
    return list(program or [sys.executable, "-P", "-m", "twinstep"])


class Agent:
    """A process that runs one engine. It ends when this object does, or this worker."""

    def __init__(self, program: Sequence[str] | None) -> None:
        self.scratch = tempfile.TemporaryDirectory(
            dir=get_worker().local_directory, ignore_cleanup_errors=True
        )
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [*command(program), "work", self.scratch.name],
                stdin=theirs.fileno(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        self.socket.settimeout(TO_START)
        self.lines = self.socket.makefile("rb")
        self.output: deque[bytes] = deque(maxlen=8)
        self.watcher = threading.Thread(target=_watch, args=(self.process, self.output))
        self.watcher.daemon = True
        self.watcher.start()

    def __call__(self, order: bytes, patience: float) -> bytes:
        """The reply, or nothing if it takes too long. Dask cannot cancel a task that has begun."""
        deadline = time.monotonic() + patience
        try:
            if order:
                self.socket.sendall(order)
            while (line := self.lines.readline()) == b"\n":
                self.socket.settimeout(SILENCE)
                if time.monotonic() > deadline:
                    return b""
        except OSError as error:
            line = b""
            self.output.append(f"({error})".encode())
            self.process.kill()
        if not line.endswith(b"\n"):
            self.watcher.join(2)
            raise ChildProcessError(b"".join(self.output).decode(errors="replace"))
        return line

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        # Dask moves results off a worker that retires. The driver then starts another agent.
        return type(None), ()


def _watch(process: "subprocess.Popen[bytes]", output: deque[bytes]) -> None:
    with process:
        output.extend(process.stdout or ())
    output.append(f"(it ended with the status {process.returncode})".encode())

"""Carrying lines between a driver and its agents, through Dask. The driver decides everything."""

import asyncio
import json
import operator
import socket
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any

import cloudpickle
from distributed import Client, Future

from . import _agent

# So the scheduler needs no Twinstep, and a worker without it can say so.
cloudpickle.register_pickle_by_value(_agent)

LOOK_EVERY = 0.5
SCHEDULER_SILENCE = 60
Seat = tuple[str, int]


def drive(
    connect: Callable[["subprocess.Popen[bytes]"], Client],
    args: Sequence[str],
    program: Sequence[str] | None,
    wait: str,
    output: tuple[IO[bytes] | None, IO[bytes] | None] = (None, None),
) -> tuple[int, bytes]:
    """Runs `check` or `fuzz` with these arguments, and returns its exit status and its JSON.

    The driver starts first, so that its reports also tell of a cluster that cannot be reached.
    """
    words = [*_agent.command(program), "drive", f"--wait={wait}", "--", *args]
    ours, theirs = socket.socketpair()
    with theirs:
        driver = subprocess.Popen(words, stdin=theirs.fileno(), stdout=output[0], stderr=output[1])
    try:
        first = ours.makefile("rb").readline()
        if not first.startswith(b"ready"):
            ours.close()
            if driver.wait() == 0:
                raise OSError(f"`{words[0]}` is not Twinstep's command line")
            return driver.wait(), first.rpartition(b"\t")[2]
        try:
            client = connect(driver)
        except Exception as error:
            with ours:
                ours.sendall(_event("failed", str(error)))
                return driver.wait(), b""
        relay = _Relay(client, program).run(ours)
        result = asyncio.run_coroutine_threadsafe(relay, client.loop.asyncio_loop)
        return driver.wait(), result.result()
    finally:
        driver.terminate()
        driver.wait()


def _event(what: str, value: object) -> bytes:
    return json.dumps({what: value}).encode() + b"\n"


class _Relay:
    def __init__(self, client: Client, program: Sequence[str] | None) -> None:
        self.client, self.program = client, program
        self.agents: dict[Seat, Future[Any]] = {}
        self.calls: dict[Seat, asyncio.Task[None]] = {}

    async def run(self, link: socket.socket) -> bytes:
        reader, self.writer = await asyncio.open_connection(sock=link, limit=1 << 32)
        watcher, result = asyncio.create_task(self.watch()), b""
        with suppress(ConnectionError):
            while (line := await reader.readline()).endswith(b"\n"):
                verb, worker, thread, order = line.split(b"\t", 3)
                seat = worker.decode(), int(thread)
                if verb == b"result":
                    result = order
                if verb != b"ask":
                    self.close(seat)
                if verb in (b"open", b"ask"):
                    self.calls[seat] = asyncio.create_task(self.call(seat, order))
        watcher.cancel()
        self.writer.close()
        for seat in list(self.calls):
            self.close(seat)
        return result

    async def watch(self) -> None:
        """Tells the driver who is there."""
        known = None
        try:
            while True:
                workers = await asyncio.wait_for(self.client.nthreads(), SCHEDULER_SILENCE)
                for seat in [seat for seat in self.calls if seat[0] not in workers]:
                    self.close(seat)
                if workers != known:
                    self.writer.write(_event("workers", known := workers))
                await asyncio.sleep(LOOK_EVERY)
        except Exception as error:
            self.writer.write(_event("failed", str(error) or "the scheduler does not answer"))

    async def call(self, seat: Seat, order: bytes) -> None:
        there = {"workers": [seat[0]], "pure": False}
        try:
            if seat not in self.agents:
                self.agents[seat] = self.client.submit(_agent.Agent, self.program, **there)
            # Slices grow longer with the cluster, and one task should do for most.
            agent, patience, reply = self.agents[seat], 3 + len(self.agents) / 20, b""
            while not reply:
                reply = await self.client.submit(operator.call, agent, order, patience, **there)
                order = b""
            self.writer.write(b'{"reply":[%b,%b]}\n' % (json.dumps(seat).encode(), reply[:-1]))
        except Exception as error:
            self.writer.write(_event("lost", [seat, str(error)]))

    def close(self, seat: Seat) -> None:
        self.agents.pop(seat, None)
        if call := self.calls.pop(seat, None):
            call.cancel()

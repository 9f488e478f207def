"""Speaking the engine protocol for a function, on a thread that the harness can leave behind."""

import contextlib
import ctypes
import json
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any

from . import _native, _simulation
from ._errors import Unsupported
from ._function import Case, Function
from ._options import as_list, to_json
from ._simulation import Simulation


class _Stopped(BaseException):
    """Raised in a function that the harness no longer waits for."""


class Server:
    """What the native part starts, once for each fresh engine."""

    def __init__(self, function: Function) -> None:
        self.function = function
        own_name = getattr(function.answer, "__qualname__", type(function.answer).__qualname__)
        self.name: str = function.name or own_name

    def start(self, link: _native.Link) -> Callable[[], str]:
        """Starts a thread, and returns what stops it."""
        thread = _Conversation(self, link)
        thread.start()
        return thread.stop

    def converse(self, link: _native.Link) -> None:
        """Greets, and answers until the harness has no more to ask."""
        function = self.function
        if isinstance(function.answer, type) and issubclass(function.answer, Simulation):
            link.write(_simulation.greeting(function.answer))
            play = _simulation.answerer(function.answer)
            while (lines := link.read()) is not None:
                # One at a time, so that the states before a crash are not lost with it.
                for line in lines.split("\n")[:-1]:
                    link.write(play(line))
            return
        answer = function.answer() if isinstance(function.answer, type) else function.answer
        link.write(self.greeting())
        while (lines := link.read()) is not None:
            asked = [line for line in map(json.loads, lines.split("\n")[:-1]) if line != _FLUSH]
            if function.generate is not None and asked and "kind" not in asked[0]:
                request = asked[0]["generate"]
                replies = [function.generate(request["kind"], request["seed"], request["size"])]
            else:
                replies = _outcomes(answer, asked, is_batched=function.batch is not None)
            link.write("\n".join(map(_line, replies)))

    def greeting(self) -> str:
        """The protocol's first line."""
        function = self.function
        lists = {"kinds": function.kinds, "fields": function.fields, "movers": function.movers}
        said = {
            "protocol": 1,
            "name": self.name,
            "kinds": _native.kinds(),
            # Even a plain function has a batch, of one, so that no cases queue up behind a hang.
            "batch": 1 if function.batch is None else function.batch,
            "standard_only": function.standard_only,
            "max_bodies": function.max_bodies,
            "max_cells": function.max_cells,
            "rules": function.rules and dict(function.rules),
            "generates": function.generate is not None,
        } | {field: as_list(names) for field, names in lists.items() if names is not None}
        return to_json({field: value for field, value in said.items() if value is not None})


class _Conversation(threading.Thread):
    def __init__(self, server: Server, link: _native.Link) -> None:
        super().__init__(name=f"twinstep: {server.name}", daemon=True)
        self.server = server
        self.link = link
        self.may_be_stopped = threading.Lock()

    def run(self) -> None:
        report = None
        with contextlib.suppress(_Stopped):
            try:
                self.server.converse(self.link)
            except BaseException as error:
                report = _report(error)
            # From here on, `stop` leaves this thread alone.
            self.may_be_stopped.acquire()
        self.link.close(report)

    def stop(self) -> str:
        """Raises `_Stopped` in the thread, and returns where in the user's code it was."""
        if self.ident is None or not self.may_be_stopped.acquire(blocking=False):
            return ""
        frame = sys._current_frames().get(self.ident)
        place = _place(frame)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self.ident), ctypes.py_object(_Stopped)
        )
        self.may_be_stopped.release()
        return place


_FLUSH = {"flush": True}


def _line(reply: object) -> str:
    try:
        return to_json(reply)
    except RecursionError:
        # The harness refuses this line as too deep, where an exception would be a finding.
        return '{"":' * 1000 + "0" + "}" * 1000


def _outcomes(answer: Callable[..., Any], cases: list[Case], *, is_batched: bool) -> list[Any]:
    if not cases:
        return []
    try:
        outcomes = list(answer(list(cases))) if is_batched else [answer(cases[0])]
    except Unsupported as declined:
        outcomes = [declined] * len(cases)
    if len(outcomes) != len(cases):
        raise ValueError(f"{len(outcomes)} outcomes were returned for {len(cases)} cases")
    return [{"unsupported": str(it)} if isinstance(it, Unsupported) else it for it in outcomes]


def _users_frames(frames: Iterable[traceback.FrameSummary]) -> list[str]:
    """The lines of a stack, from where this file calls out."""
    stack = list(frames)
    files = (__file__, _simulation.__file__)
    ours = [depth for depth, frame in enumerate(stack) if frame.filename in files]
    return traceback.format_list(stack[max(ours, default=-1) + 1 :])


def _place(frame: FrameType | None) -> str:
    lines = _users_frames(traceback.extract_stack(frame)) if frame else []
    return "".join(["It was here (most recent call last):\n", *lines]) if lines else ""


def _report(error: BaseException) -> str:
    """The traceback. Its last line is the exception's type and the start of its message."""
    first, *rest = "".join(traceback.format_exception_only(error)).splitlines()
    stack = _users_frames(traceback.extract_tb(error.__traceback__))
    details = [f"  {line}\n" for line in rest[:8]]
    return "".join(["Traceback (most recent call last):\n", *stack, *details, first])

"""The harness's commands as functions."""

import json
import os
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Unpack

from . import _native
from ._errors import InputError, Unverified
from ._function import Case, Function
from ._options import (
    BoundsOptions,
    Command,
    CommonOptions,
    GateOptions,
    Names,
    Paths,
    as_list,
    command_line,
    flags,
    to_json,
)
from ._results import AuditResult, Result
from ._serve import Server
from ._tagged import untagged

Engine = Function | Callable[..., Any] | Command

KINDS = tuple(_native.kinds())
"""The built-in kinds of case."""

_BAD_INPUT = 2


def run(case: Mapping[str, Any], *, reference: bool = False) -> dict[str, Any]:
    """The outcome of a case, from the built-in engine or else from the reference."""
    outcome: dict[str, Any] = json.loads(_native.outcome(to_json(dict(case)), reference))
    return outcome


def generate(
    kinds: Names = (),
    cases: int = 100,
    *,
    seed: int = 1,
    shard: str | None = None,
    outcomes: bool = False,
    against: Engine | None = None,
    **options: Unpack[BoundsOptions],
) -> list[Case]:
    """The cases that `check` would make: so many of each kind, or of every kind if none is named.

    With `outcomes`, each is a dict of the `case` and the reference's `outcome`.
    """
    refuse_unknown(options, BoundsOptions)
    chosen = {"kind": kinds, "cases": cases, "seed": seed, "shard": shard, "outcomes": outcomes}
    _, _, lines = _call("generate", {"against": against}, {**chosen, **options})
    made = [json.loads(line) for line in lines.split("\n")[:-1]]
    return made if against is None else list(map(untagged, made))


def check(
    engine: Engine | None = None,
    *,
    against: Engine | None = None,
    baseline: Engine | None = None,
    kinds: Names = (),
    cases: int | None = None,
    seed: int | None = None,
    shard: str | None = None,
    exhaust: str | None = None,
    **options: Unpack[GateOptions],
) -> Result:
    """The gate: compares `engine` with the reference on generated cases, and shrinks what differs.

    `engine` and `against` are each a function from a case to its outcome, a `Function`, or a
    command that speaks the engine protocol. The defaults are the built-in engine and reference.
    An `engine` that is a subclass of `Simulation` is compared with its own twins.
    A failure is excused if `baseline`, which is another such engine, fails in the very same way.
    The other keywords are the options of `twinstep check`, with `_` for `-`.
    """
    refuse_unknown(options, GateOptions)
    chosen = {"kind": kinds, "cases": cases, "seed": seed, "shard": shard, "exhaust": exhaust}
    sides = {"engine": engine, "against": against, "baseline": baseline}
    status, text, data = _call("check", sides, {**chosen, **options})
    return Result(status, text, json.loads(data))


def replay(
    paths: Paths,
    engine: Engine | None = None,
    *,
    against: Engine | None = None,
    baseline: Engine | None = None,
    kinds: Names = (),
    **options: Unpack[GateOptions],
) -> Result:
    """Like `check`, on the saved cases and vectors in files and folders."""
    refuse_unknown(options, GateOptions)
    sides = {"engine": engine, "against": against, "baseline": baseline}
    status, text, data = _call("replay", sides, {"kind": kinds, **options}, paths)
    return Result(status, text, json.loads(data))


def audit(
    paths: Paths,
    engine: Engine | None = None,
    *,
    at_least: float = 1,
    baseline: Engine | None = None,
    except_: Names = (),
    by: Names = (),
    **options: Unpack[CommonOptions],
) -> AuditResult:
    """Checks every tick of a game's logs against the law. The share `at_least` must be exact."""
    refuse_unknown(options, CommonOptions)
    chosen = {"at_least": at_least, "except": except_, "by": by, **options}
    status, text, data = _call("audit", {"engine": engine, "baseline": baseline}, chosen, paths)
    return AuditResult(status, text, json.loads(data))


def refuse_unknown(options: Mapping[str, object], known: type) -> None:
    for name in options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")


def _call(
    command: str,
    sides: Mapping[str, Engine | None],
    options: dict[str, object],
    paths: Paths | None = None,
) -> tuple[int, str, str]:
    """Runs a command, and returns its status, its text and its JSON."""
    servers: dict[str, Server] = {}
    for side, engine in sides.items():
        if isinstance(engine, Function) or callable(engine):
            servers[side] = Server(engine if isinstance(engine, Function) else Function(engine))
        elif engine is not None:
            options[side] = command_line(engine)
    if "engine" in servers and options.get("canary"):
        raise InputError("a canary is a mistake of the built-in engine, not of yours", "canary")
    if servers and command != "generate":
        # A function need not be safe to call from two threads.
        options.setdefault("jobs", 1)
    args = ["twinstep", command, *flags(options)]
    if paths is not None:
        files = [os.fspath(path) for path in as_list(paths)]
        if not files:
            raise InputError("paths is empty", "paths")
        args += ["--", *files]
    status, data, text, errors, warned = _native.call(
        args, servers.get("engine"), servers.get("against"), servers.get("baseline")
    )
    for warning in warned:
        warnings.warn(warning, stacklevel=3)
    if status == _BAD_INPUT:
        raise InputError("\n".join(errors))
    if command == "generate" and errors:
        raise Unverified(errors[0])
    return status, text, data

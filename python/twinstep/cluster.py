"""`check` and `fuzz` on a Dask cluster. It needs `pip install 'twinstep[cluster]'`."""

import json
import shlex
import tempfile
import warnings
from typing import Unpack

from distributed import Client

from ._errors import InputError, Unverified
from ._harness import refuse_unknown
from ._options import Command, GateOptions, Names, command_line, flags
from ._relay import drive
from ._results import Result

__all__ = ["check", "fuzz"]

_BAD_INPUT = 2


class Options(GateOptions, total=False):
    """The keywords of `twinstep.check`, and two more."""

    against: Command
    baseline: Command
    kinds: Names
    cases: int
    seed: int
    shard: str
    program: Command
    """Your own build of the command line, here and on the workers."""
    wait: float | str
    """How long to do without any worker."""


def check(
    client: Client,
    engine: Command | None = None,
    *,
    exhaust: str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Like `twinstep.check`, on the workers of `client`. An engine is a command."""
    refuse_unknown(options, Options)
    return _run(client, "check", {"engine": engine, "exhaust": exhaust, **options})


def fuzz(
    client: Client,
    engine: Command | None = None,
    *,
    duration: float | str = "8h",
    **options: Unpack[Options],
) -> Result:
    """Runs a campaign for `duration` on the workers of `client`, as `twinstep fuzz` does."""
    refuse_unknown(options, Options)
    return _run(client, "fuzz", {"engine": engine, "for": duration, **options})


def _run(client: Client, command: str, options: dict[str, object]) -> Result:
    for name in "engine", "against", "baseline", "program":
        if callable(side := options.get(name)):
            raise InputError(f"on a cluster, {name} must be a command", name)
        options[name] = side and command_line(side)  # type: ignore[arg-type]
    program, wait = options.pop("program"), options.pop("wait", "10m")
    options["kind"] = options.pop("kinds", ())
    args, words = [command, *flags(options)], shlex.split(str(program or ""))
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as logged:
        try:
            status, data = drive(lambda _: client, args, words, str(wait), (printed, logged))
        except OSError as error:
            raise InputError(str(error), "program") from error
        printed.seek(0)
        logged.seek(0)
        text, log = printed.read().decode(), logged.read().decode(errors="replace")
    if not data:
        raise (InputError if status == _BAD_INPUT else Unverified)(log.strip())
    result = json.loads(data)
    if status == _BAD_INPUT:
        raise InputError("\n".join(result["errors"]) or log.strip())
    for warning in result["warnings"]:
        warnings.warn(warning, stacklevel=3)
    return Result(status, text.removesuffix("\n"), result)

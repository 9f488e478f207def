"""The command's options as keywords."""

import json
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypedDict

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Names = str | Iterable[str]
Command = str | Sequence[Path] | os.PathLike[str]
"""A line to split as a shell would, a list of words, or the path of a program."""


class TimeOptions(TypedDict, total=False):
    """Times are in seconds, or text such as "2m"."""

    timeout: float | str
    start_timeout: float | str


class CommonOptions(TimeOptions, total=False):
    """The options of `check`, `replay` and `audit`."""

    jobs: int
    out: Path
    build: str
    known: Paths
    max_unsupported: float
    fields: Names
    tolerance: Mapping[str, float]
    canary: Names
    junit: Path
    markdown: Path


class GateOptions(CommonOptions, total=False):
    """The options of `check` and `replay`."""

    shrink_budget: float | str
    no_shrink: bool
    fail_fast: bool
    rule_counts: bool
    boundaries: bool


class BoundsOptions(TimeOptions, total=False):
    """The options of `generate`."""

    standard_only: bool
    max_bodies: int
    max_cells: int
    movers: Names
    rules: Mapping[str, Iterable[str | bool]]


def as_list(value: Any) -> list[Any]:  # noqa: ANN401
    """The items of a list, or one value as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _word(value: object) -> str:
    if isinstance(value, bool):
        return json.dumps(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def command_line(command: Command) -> str:
    """The command as `--engine` takes it."""
    return command if isinstance(command, str) else shlex.join(map(_word, as_list(command)))


def flags(options: Mapping[str, object]) -> Iterator[str]:
    """The options as flags. Each value is joined to its flag, so none can be taken for another."""
    for name, value in options.items():
        flag = "--rule" if name == "rules" else "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Mapping):
            for key, item in value.items():
                yield f"{flag}={key}={','.join(map(_word, as_list(item)))}"
        elif value is not None and value is not False:
            yield from (f"{flag}={_word(item)}" for item in as_list(value))


def _plain(value: object) -> object:
    """NumPy's arrays and numbers as Python's."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a value of the type {type(value).__name__} cannot be written as JSON")
    return value.tolist()


def to_json(value: object) -> str:
    """A case or an outcome, in one line."""
    return json.dumps(value, default=_plain, separators=(",", ":"))

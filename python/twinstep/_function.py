"""A Python function as an engine, with what a program would say in its greeting."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

Case = dict[str, Any]


@dataclass(frozen=True)
class Function:
    """A function from a case to its outcome, and the cases that it takes.

    `answer` may also be a class whose instances are such functions. Each fresh engine is then a new
    instance, which lets the harness find a bug that needs state from earlier cases.
    """

    answer: Callable[..., Any]
    _: KW_ONLY
    name: str | None = None
    """What reports call it. By default, the function's own name."""
    kinds: Sequence[str] | None = None
    """The kinds that it takes. By default, all."""
    batch: int | None = None
    """If given, it takes a list of up to so many cases, and returns a list of their outcomes."""
    fields: Sequence[str] | None = None
    """The only fields that its outcomes have."""
    standard_only: bool = False
    max_bodies: int | None = None
    max_cells: int | None = None
    movers: Sequence[str] | None = None
    rules: Mapping[str, Sequence[str | bool]] | None = None
    generate: Callable[[str, int, int], Case] | None = None
    """For a reference with `kinds` of its own: makes a case from a kind, a seed and a size."""


def batched(answer: Callable[[list[Case]], Iterable[Any]], size: int = 256) -> Function:
    """An engine that takes a list of up to `size` cases, and returns their outcomes in order.

    For a case that it does not cover, the list holds an instance of `Unsupported`.
    """
    return Function(answer, batch=size)

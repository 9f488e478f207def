"""Turning the arguments of a batch's calls into arrays that the native part can read."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._events import MOVERS, POINTS, choice

Worlds = int | slice | Sequence[int] | NDArray[np.integer[Any]] | NDArray[np.bool_] | None
"""Anything that indexes an array of one axis. `None` is every world."""

_MAX_EVENTS = 1 << 26


def select(all_worlds: NDArray[np.int64], worlds: Worlds, field: str) -> NDArray[np.int64]:
    """The indices of the chosen worlds. The native part checks them, and takes negative ones."""
    if isinstance(worlds, np.ndarray) and worlds.dtype == np.int64:
        return np.require(np.asarray(worlds, np.int64), requirements="A")
    # NumPy would take a tuple's entries for one index each of several axes.
    worlds = list(worlds) if isinstance(worlds, tuple) else worlds
    try:
        return np.asarray(all_worlds[slice(None) if worlds is None else worlds])
    except (IndexError, TypeError, ValueError) as error:
        raise InputError(f"{field}: {error}", field) from None


def _columns(field: str, value: object) -> NDArray[Any]:
    """The field's values, with its columns along a last axis."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise InputError(f"{field}: {error}", field) from None
    if field == "mover" and array.dtype.kind == "U":
        names, places = np.unique(array, return_inverse=True)
        numbers = [choice(field, str(name), MOVERS) for name in names]
        array = np.array(numbers, np.int64)[places].reshape(array.shape)
    if array.size > 0 and array.dtype.kind not in "biu":
        raise InputError(f"{field} must be integers, but has the type {array.dtype}", field)
    if array.dtype == np.uint64:
        array = np.minimum(array, np.iinfo(np.int64).max)
    if field not in POINTS and field != "targets":
        return array[..., np.newaxis]
    if array.ndim == 0 or (field in POINTS and array.shape[-1] != 2):
        wanted = "an x and a y" if field in POINTS else "each unit's list"
        raise InputError(f"{field} has the shape {array.shape}; its last axis is {wanted}", field)
    return array


def table(fields: dict[str, object]) -> tuple[tuple[int, int], list[NDArray[np.int64]]]:
    """The events as a grid of two axes, and each field with those axes and then its columns.

    A field keeps a length of 1 along an axis over which it is broadcast, so it is not repeated.
    """
    parts = {field: _columns(field, value) for field, value in fields.items()}
    shape: tuple[int, ...] = ()
    for field, part in parts.items():
        if (own := part.shape[:-1]) in (shape, ()):
            continue
        try:
            shape = np.broadcast_shapes(shape, own) if shape else own
        except ValueError:
            problem = f"{field} is for {own} events, but the rest for {shape}"
            raise InputError(problem, field) from None
        if math.prod(shape) > _MAX_EVENTS:
            problem = f"{field} makes {shape} events, but a call takes at most {_MAX_EVENTS}"
            raise InputError(problem, field)
    lines, places = math.prod(shape[:-1]), math.prod(shape[-1:])
    arrays = []
    for part in parts.values():
        if part.ndim > 2 and len(shape) > 2:
            whole = np.broadcast_to(part, (*shape, part.shape[-1]))
            part = whole.reshape(lines, places, part.shape[-1])
        if not (part := np.ascontiguousarray(part, np.int64)).flags.aligned:
            part = part.copy()
        arrays.append(part[(np.newaxis,) * (3 - part.ndim)])
    return (lines, places), arrays

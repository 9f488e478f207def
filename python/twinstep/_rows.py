"""Turning the arguments of a batch's event into one array, with a row for each event."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._events import MOVERS, POINTS, choice

Worlds = int | slice | Sequence[int] | NDArray[np.integer[Any]] | NDArray[np.bool_] | None
"""Anything that indexes an array of one axis. `None` is every world."""


def select(all_worlds: NDArray[np.int64], worlds: Worlds, field: str) -> NDArray[np.int64]:
    """The indices of the chosen worlds."""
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


def rows(fields: dict[str, object]) -> NDArray[np.int64]:
    """Broadcasts the fields against each other, and lays them side by side."""
    parts = {field: _columns(field, value) for field, value in fields.items()}
    shape: tuple[int, ...] = ()
    for field, part in parts.items():
        try:
            shape = np.broadcast_shapes(shape, part.shape[:-1])
        except ValueError:
            problem = f"{field} is for {part.shape[:-1]} events, but the rest for {shape}"
            raise InputError(problem, field) from None
    table = np.empty((*shape, sum(part.shape[-1] for part in parts.values())), np.int64)
    first = 0
    for part in parts.values():
        table[..., first : first + part.shape[-1]] = part
        first += part.shape[-1]
    return table.reshape(-1, first)

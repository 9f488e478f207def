"""What `World` and `Batch` agree on about events."""

from typing import Literal, get_args

from ._errors import InputError

Mover = Literal["walker", "jumper", "hoverer", "flyer"]
Mode = Literal["walking", "attacking", "deploying", "held", "knocked", "leaping", "tunnelling"]

MOVERS: tuple[Mover, ...] = get_args(Mover)
"""The kinds of unit. In an array, a mover may be its index here."""

MODES: tuple[Mode, ...] = get_args(Mode)
"""What a unit can be doing. `Batch.mode` holds indices into this."""

POINTS = frozenset({"pos", "tunnel_to", "origin", "start", "target"})
"""The fields that are an x and a y."""


def choice(field: str, value: object, choices: tuple[str, ...]) -> int:
    """The index of `value` among the choices."""
    if value not in choices:
        raise InputError(f"{field} is {value!r}, but must be one of {', '.join(choices)}", field)
    return choices.index(str(value))


def tunnel_end(tunnel_to: object, tunnel_speed: object) -> object:
    """Where the tunnel ends, with a stand-in for a unit that has none."""
    if (tunnel_to is None) != (tunnel_speed is None):
        raise InputError("tunnel_to and tunnel_speed must be given together", "tunnel_to")
    return (0, 0) if tunnel_to is None else tunnel_to

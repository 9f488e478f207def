"""One battle."""

import json
import operator
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, Self, final

from . import _native
from ._errors import InputError
from ._events import MODES, MOVERS, POINTS, Mode, Mover, choice, tunnel_end
from ._files import write_atomically

Pair = tuple[int, int]


class Unit(NamedTuple):
    """A unit as the last tick left it. `nodes` are the cells yet to walk, goal first."""

    id: int
    side: int
    mode: Mode
    target: int | None
    pos: Pair
    facing: Pair
    offset: int
    segment: Pair
    nodes: list[Pair]


class Building(NamedTuple):
    """A building on the board."""

    id: int
    side: int
    pos: Pair
    radius: int
    mass: int


class Route(NamedTuple):
    """The cell to go to, if any is in reach, and the cells to walk: goal first, with no start."""

    goal: Pair | None
    nodes: list[Pair]


class Rules(NamedTuple):
    """The rules that can be switched. The defaults are the real game's."""

    water: Literal["priced", "wall"] = "priced"
    boxes: Literal["all", "friendly"] = "all"
    goal_avoids_boxes: bool = True
    frame: Literal["absolute", "seat"] = "absolute"


TOWERS = tuple(map(Building._make, _native.towers()))
"""The king and the two princesses of side 0, with ids 0 to 2, and then those of side 1."""


def whole(field: str, value: Any) -> int:  # noqa: ANN401
    """`value` as an integer that the native part can take."""
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{field} is {value!r}, but must be an integer", field) from None
    if number.bit_length() > 63:
        raise InputError(f"{field} is far outside its limits", field)
    return number


def _row(fields: dict[str, Any]) -> list[int]:
    row: list[int] = []
    for field, value in fields.items():
        if field == "mover":
            row.append(choice(field, value, MOVERS))
        elif field in POINTS or field == "targets":
            parts = list(value) if isinstance(value, Iterable) else None
            if parts is None or (field in POINTS and len(parts) != 2):
                wanted = "an x and a y" if field in POINTS else "a list of ids"
                raise InputError(f"{field} is {value!r}, but must be {wanted}", field)
            row += [whole(field, part) for part in parts]
        else:
            row.append(whole(field, value))
    return row


def _unit(fields: "_native.UnitFields") -> Unit:
    return Unit._make((*fields[:2], MODES[fields[2]], *fields[3:]))


@final
class World(_native.World):
    """A battle without combat: you say who appears, who goes after whom and who dies.

    Events take effect in the next `step`, in the order of the calls. One about an id that is not
    on the board does nothing. A refused argument raises `InputError`, and changes nothing.
    Lengths are in the game's units: 1000 to a tile and 500 to a cell.
    """

    __slots__ = ()

    def __init__(
        self,
        board: Sequence[str] | Literal["standard"] = "standard",
        *,
        towers: bool = False,
        water: Literal["priced", "wall"] = "priced",
        boxes: Literal["all", "friendly"] = "all",
        goal_avoids_boxes: bool = True,
        frame: Literal["absolute", "seat"] = "absolute",
        record: bool = False,
    ) -> None:
        """An empty world, or one with the six `TOWERS`. A board is rows of `.`, `=` and `~`.

        With `record`, it and its copies keep their events, for `case` and `save_case`.
        """
        if isinstance(board, str) and board != "standard":
            raise InputError('board must be "standard" or a list of rows', "board")
        switches = (
            choice("water", water, ("priced", "wall")) == 1,
            choice("boxes", boxes, ("all", "friendly")) == 1,
            not goal_avoids_boxes,
            choice("frame", frame, ("absolute", "seat")) == 1,
        )
        self._start(None if isinstance(board, str) else list(board), switches, bool(record))
        for tower in TOWERS if towers else ():
            self.add_building(**tower._asdict())

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        wall, friendly, goal_may_be_boxed, seat = self._switches()
        return Rules(
            "wall" if wall else "priced",
            "friendly" if friendly else "all",
            not goal_may_be_boxed,
            "seat" if seat else "absolute",
        )

    def _send(self, event: str, **fields: object) -> bool:
        return self._event(event, _row(fields))

    def add_unit(
        self,
        id: int,
        *,
        side: int,
        pos: Sequence[int],
        radius: int,
        speed: int,
        mass: int = 0,
        range: int = 0,
        continuous: bool = False,
        mover: Mover = "walker",
        jump_speed: int = 160,
        stop_ms: int = 0,
        wait_ms: int = 0,
        deploy_ms: int = 0,
        tunnel_to: Sequence[int] | None = None,
        tunnel_speed: int | None = None,
        targets: Iterable[int] = (),
    ) -> None:
        """Adds a unit. `speed` is per tick, and a `mass` of 0 is derived from the radius."""
        if tunnel_speed == 0:
            raise InputError("tunnel_speed is 0, but must be from 1 to 1000", "tunnel_speed")
        self._send(
            "unit",
            id=id,
            side=side,
            pos=pos,
            radius=radius,
            speed=speed,
            mass=mass,
            range=range,
            continuous=bool(continuous),
            mover=mover,
            jump_speed=jump_speed,
            stop_ms=stop_ms,
            wait_ms=wait_ms,
            deploy_ms=deploy_ms,
            tunnel_to=tunnel_end(tunnel_to, tunnel_speed),
            tunnel_speed=tunnel_speed or 0,
            targets=targets,
        )

    def add_building(
        self, id: int, *, side: int, pos: Sequence[int], radius: int, mass: int = 0
    ) -> None:
        """Adds a building."""
        self._send("building", id=id, side=side, pos=pos, radius=radius, mass=mass)

    def remove(self, id: int) -> bool:
        """Removes a unit or a building, and returns whether it was on the board."""
        return self._send("remove", id=id)

    def set_targets(self, id: int, targets: Iterable[int]) -> None:
        """Replaces a unit's targets. It goes after the first that is on the board."""
        self._send("targets", id=id, targets=targets)

    def buff(self, id: int, *, percent: int, ticks: int) -> None:
        """Changes a unit's speed for a time: 130 is Rage, -35 slows by 35%, and -100 freezes."""
        self._send("buff", id=id, percent=percent, ticks=ticks)

    def set_charged(self, id: int, charged: bool = True) -> None:
        """Sets whether a unit is charged, and so does not swerve for lighter ones."""
        self._send("charge", id=id, charged=bool(charged))

    def knock_back(self, id: int, *, origin: Sequence[int], distance: int) -> None:
        """Knocks a unit `distance` away from the point `origin`."""
        self._send("knockback", id=id, origin=origin, distance=distance)

    def units(self) -> list[Unit]:
        """The units on the board, in the order in which they were added."""
        return list(map(_unit, self._units()))

    def unit(self, id: int) -> Unit | None:
        """The unit with this id, if it is on the board."""
        fields = self._unit(whole("id", id))
        return None if fields is None else _unit(fields)

    def buildings(self) -> list[Building]:
        """The buildings on the board, in the order in which they were added."""
        return list(map(Building._make, self._buildings()))

    def route(
        self,
        start: Sequence[int],
        target: Sequence[int],
        *,
        reach: int,
        side: int = 0,
        mover: Mover = "walker",
        tunnels: bool = False,
        target_flies: bool = False,
    ) -> Route:
        """The route to within `reach` of `target`, among the buildings that stand now."""
        request = {"side": side, "start": start, "target": target, "reach": reach, "mover": mover}
        flags = {"tunnels": bool(tunnels), "target_flies": bool(target_flies)}
        return Route(*self._route(_row(request | flags)))

    def case(self) -> dict[str, Any]:
        """The episode so far as a `battle`. Raises `InputError` if no case can hold it."""
        case: dict[str, Any] = json.loads(self._case_text())
        return case

    def save_case(self, path: str | os.PathLike[str]) -> None:
        """Writes `case()` for `twinstep view` and `replay`, whole or not at all."""
        write_atomically(path, self._case_text())

    def _case_text(self) -> str:
        fields = {"kind": "battle", "rules": self.rules._asdict(), "ticks": self.ticks}
        if self.board != World().board:
            fields["board"] = self.board
        try:
            return self._case(json.dumps(fields)[1:-1])
        except InputError as error:
            raise InputError(f"this episode cannot be a case: {error}", error.field) from None

    def copy(self) -> Self:
        """An independent copy."""
        world = self.__new__(type(self))
        world.copy_from(self)
        return world

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The world that `to_json` saved. Every value is checked."""
        world = cls.__new__(cls)
        world._restore(text)
        return world

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[[str], Self], tuple[str], str | None]:
        return self.from_json, (self.to_json(),), self._script()

    def __repr__(self) -> str:
        units, buildings = len(self._units()), len(self._buildings())
        return f"<World at tick {self.ticks}: {units} units, {buildings} buildings>"


# A pickle names the class, so it must not depend on this file's name.
World.__module__ = "twinstep"

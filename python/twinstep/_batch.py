"""Many battles, with events and state as NumPy arrays."""

import operator
from collections.abc import Iterator
from functools import cached_property
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError
from ._events import tunnel_end
from ._rows import Worlds, select, table
from ._world import World, whole


@final
class Batch:
    """Worlds on one board that are stepped together, on every core and with the GIL released.

    Each event method is `World`'s, with the worlds in front. Its arguments are broadcast against
    each other as in NumPy, and each element is one event. If any is refused, none is applied.
    An `id` of -1 is no event, except in a spawn, so `rows` and `ids` give every unit one.

    State is read from arrays with a row for each world and `max_units` slots in a row. Units fill
    the first slots in the order in which they were added, so a removal moves later ones forward.
    With `keep_slots`, each keeps its slot while it lives, and a new one takes the lowest free slot.
    The arrays are read-only, and are updated in place: copy what you want to keep.
    """

    def __init__(
        self,
        worlds: int,
        start: World | None = None,
        *,
        max_units: int = 64,
        max_buildings: int | None = None,
        keep_slots: bool = False,
        threads: int | None = None,
    ) -> None:
        """So many copies of `start`, which by default has the six towers and no units.

        The arrays of buildings need `max_buildings`, which counts the towers too.
        """
        if not isinstance(start, World | None):
            raise InputError("start must be a World", "start")
        self._start = World(towers=True) if start is None else start.copy()
        self._max_units = whole("max_units", max_units)
        self._threads = None if threads is None else whole("threads", threads)
        buildings = None if max_buildings is None else whole("max_buildings", max_buildings)
        self._layout = buildings, bool(keep_slots)
        count = whole("worlds", worlds)
        self._native = _native.Batch(
            count, self._start, self._max_units, self._threads, *self._layout
        )
        self._all = np.arange(count, dtype=np.int64)
        self._all.flags.writeable = False

    @property
    def max_units(self) -> int:
        """The most units that one world may have."""
        return self._max_units

    @property
    def rows(self) -> NDArray[np.int64]:
        """Every world's index as a column, which broadcasts against the arrays of slots."""
        return self._all[:, np.newaxis]

    def step(self, ticks: int = 1, *, worlds: Worlds = None) -> None:
        """Runs so many ticks of 50 ms in these worlds. One that is named twice runs them once."""
        chosen = None if worlds is None else self._select(worlds).ravel()
        self._native.step(whole("ticks", ticks), chosen)

    def reset(self, worlds: Worlds = None) -> None:
        """Makes these worlds copies of `start` again."""
        self._native.write(self._select(worlds).ravel(), None)

    def copy_worlds(self, source: Worlds, to: Worlds) -> None:
        """Makes the worlds `to` copies of the worlds `source`, as those were before the call."""
        _, pairs = table({"to": self._select(to, "to"), "source": self._select(source, "source")})
        self._native.copy(*(it.flatten() for it in np.broadcast_arrays(*pairs)))

    def add_unit(
        self,
        worlds: Worlds,
        id: ArrayLike,
        *,
        side: ArrayLike,
        pos: ArrayLike,
        radius: ArrayLike,
        speed: ArrayLike,
        mass: ArrayLike = 0,
        range: ArrayLike = 0,
        continuous: ArrayLike = False,
        mover: ArrayLike = 0,
        jump_speed: ArrayLike = 160,
        stop_ms: ArrayLike = 0,
        wait_ms: ArrayLike = 0,
        deploy_ms: ArrayLike = 0,
        tunnel_to: ArrayLike | None = None,
        tunnel_speed: ArrayLike | None = None,
        targets: ArrayLike = (),
    ) -> None:
        """Adds units. A `mover` is a name or an index into `MOVERS`.

        A unit whose `tunnel_speed` is 0 has no tunnel.
        """
        self._send(
            "unit",
            worlds,
            id=id,
            side=side,
            pos=pos,
            radius=radius,
            speed=speed,
            mass=mass,
            range=range,
            continuous=continuous,
            mover=mover,
            jump_speed=jump_speed,
            stop_ms=stop_ms,
            wait_ms=wait_ms,
            deploy_ms=deploy_ms,
            tunnel_to=tunnel_end(tunnel_to, tunnel_speed),
            tunnel_speed=0 if tunnel_speed is None else tunnel_speed,
            targets=targets,
        )

    def add_building(
        self,
        worlds: Worlds,
        id: ArrayLike,
        *,
        side: ArrayLike,
        pos: ArrayLike,
        radius: ArrayLike,
        mass: ArrayLike = 0,
    ) -> None:
        """Adds buildings."""
        self._send("building", worlds, id=id, side=side, pos=pos, radius=radius, mass=mass)

    def remove(self, worlds: Worlds, id: ArrayLike) -> None:
        """Removes units and buildings."""
        self._send("remove", worlds, id=id)

    def set_targets(self, worlds: Worlds, id: ArrayLike, targets: ArrayLike) -> None:
        """Replaces units' targets. The last axis of `targets` is one list, padded with -1."""
        self._send("targets", worlds, id=id, targets=targets)

    def buff(self, worlds: Worlds, id: ArrayLike, *, percent: ArrayLike, ticks: ArrayLike) -> None:
        """Changes units' speeds for a time: 130 is Rage, -35 slows by 35%, and -100 freezes."""
        self._send("buff", worlds, id=id, percent=percent, ticks=ticks)

    def set_charged(self, worlds: Worlds, id: ArrayLike, charged: ArrayLike = True) -> None:
        """Sets whether units are charged, and so do not swerve for lighter ones."""
        self._send("charge", worlds, id=id, charged=charged)

    def knock_back(
        self, worlds: Worlds, id: ArrayLike, *, origin: ArrayLike, distance: ArrayLike
    ) -> None:
        """Knocks units `distance` away from the point `origin`."""
        self._send("knockback", worlds, id=id, origin=origin, distance=distance)

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Which slots hold a unit. In the others, `ids` and `target` are -1 and the rest is 0."""
        return self._array("mask")

    @cached_property
    def ids(self) -> NDArray[np.int64]:
        """Each unit's id."""
        return self._array("ids")

    @cached_property
    def side(self) -> NDArray[np.int32]:
        """Each unit's side."""
        return self._array("side")

    @cached_property
    def radius(self) -> NDArray[np.int32]:
        """Each unit's radius."""
        return self._array("radius")

    @cached_property
    def speed(self) -> NDArray[np.int32]:
        """The speed that each unit was added with, before buffs."""
        return self._array("speed")

    @cached_property
    def haste(self) -> NDArray[np.int32]:
        """Each unit's strongest positive buff, as its percent and its ticks left, or zeros."""
        return self._array("haste")

    @cached_property
    def slow(self) -> NDArray[np.int32]:
        """Each unit's strongest negative buff, as its percent and its ticks left, or zeros."""
        return self._array("slow")

    @cached_property
    def mode(self) -> NDArray[np.int32]:
        """What each unit did in the last tick, as an index into `MODES`."""
        return self._array("mode")

    @cached_property
    def target(self) -> NDArray[np.int64]:
        """The id of each unit's target in the last tick, or -1."""
        return self._array("target")

    @cached_property
    def pos(self) -> NDArray[np.int32]:
        """Each unit's centre, with x and y along a last axis."""
        return self._array("pos")

    @cached_property
    def facing(self) -> NDArray[np.int32]:
        """Where each unit faces, as a vector of length about 256."""
        return self._array("facing")

    @cached_property
    def offset(self) -> NDArray[np.int32]:
        """How hard each unit swerves, from -200 to 200."""
        return self._array("offset")

    @cached_property
    def segment(self) -> NDArray[np.int32]:
        """The direction of the leg that each unit walks, at a length of about 256, or zero."""
        return self._array("segment")

    @cached_property
    def waypoint(self) -> NDArray[np.int32]:
        """The centre of the next cell of each unit's path, or its own position if it has none."""
        return self._array("waypoint")

    @cached_property
    def goal(self) -> NDArray[np.int32]:
        """The centre of the last cell of each unit's path, or its own position if it has none."""
        return self._array("goal")

    @cached_property
    def building_mask(self) -> NDArray[np.bool_]:
        """Which of the `max_buildings` slots hold a building. They are filled as those of units."""
        return self._array("building_mask")

    @cached_property
    def building_ids(self) -> NDArray[np.int64]:
        """Each building's id, or -1."""
        return self._array("building_ids")

    @cached_property
    def building_side(self) -> NDArray[np.int32]:
        """Each building's side."""
        return self._array("building_side")

    @cached_property
    def building_pos(self) -> NDArray[np.int32]:
        """Each building's centre, with x and y along a last axis."""
        return self._array("building_pos")

    @cached_property
    def building_radius(self) -> NDArray[np.int32]:
        """Each building's radius."""
        return self._array("building_radius")

    @cached_property
    def ticks(self) -> NDArray[np.int64]:
        """How many ticks each world has been stepped."""
        return self._array("ticks")

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, index: int) -> World:
        """A copy of one world."""
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"world {index} is out of bounds for {len(self)} worlds")
        world = World.__new__(World)
        self._native.read(range(len(self))[index], world)
        return world

    def __setitem__(self, worlds: Worlds, world: World) -> None:
        """Makes these worlds copies of `world`. Its units and buildings fill the first slots."""
        if not isinstance(world, World):
            raise InputError("world must be a World", "world")
        self._native.write(self._select(worlds).ravel(), world)

    def __iter__(self) -> Iterator[World]:
        return map(self.__getitem__, range(len(self)))

    def __getstate__(self) -> tuple[Any, ...]:
        slots = self._native.slots()
        return self._start, self._max_units, self._threads, list(self), *self._layout, slots

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        start, max_units, threads, worlds, *rest = saved
        # Older pickles end with the worlds.
        max_buildings, keep_slots, slots = rest or (None, False, [])
        Batch.__init__(
            self,
            len(worlds),
            start,
            max_units=max_units,
            max_buildings=max_buildings,
            keep_slots=keep_slots,
            threads=threads,
        )
        for index, world in enumerate(worlds):
            self[index] = world
        self._native.set_slots(slots)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} worlds, with up to {self._max_units} units each>"

    def _select(self, worlds: Worlds, field: str = "worlds") -> NDArray[np.int64]:
        return select(self._all, worlds, field)

    def _send(self, event: str, worlds: Worlds, **fields: object) -> None:
        chosen, shape = self._select(worlds), getattr(fields["id"], "shape", None)
        is_of_slots = shape in ((len(self), self._max_units), (len(self), self._layout[0]))
        if is_of_slots and chosen.shape == (len(self),) and 1 not in (shape or ()):
            # Broadcasting would pair each world with a slot, if there were as many of both.
            raise InputError("id has a row for each world, so worlds must be `rows`", "worlds")
        self._native.events(event, *table({"worlds": chosen, **fields}))

    def _array(self, name: str) -> NDArray[Any]:
        return np.asarray(self._native.array(name))


# A pickle names the class, so it must not depend on this file's name.
Batch.__module__ = "twinstep"

"""A batched engine for the case kind `contact`: NumPy steps up to 1,024 worlds at once.

    twinstep check --engine "python3 examples/python/contact_numpy.py"

It follows sections 1, 3 and 5 of docs/laws/lanes.md and speaks the protocol of docs/formats.md.

A world's movers update in order, but worlds are independent. So round k updates the k-th mover of
every world that has one. All bodies lie end to end in flat arrays, without padding, so a crowd in
one world costs the others nothing. Throughout, `u` and `e` are arrays of indices into those: the
units being updated and the bodies that they meet. An array of vectors has the shape (2, n).
"""

import json
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

GREETING = {"protocol": 1, "name": "numpy-contact", "kinds": ["contact"], "batch": 1024}
CELL = 500
RIVER = "~" * 5 + "." * 4 + "~" * 18 + "." * 4 + "~" * 5
# Contact sees no roads, so the standard board is its river.
STANDARD_BOARD = ["." * 36] * 30 + [RIVER] * 4 + ["." * 36] * 30


def div(a: Ints, b: Ints | int) -> Ints:
    """The law's `a / b` for b > 0. It truncates toward zero, where NumPy's `//` rounds down."""
    return np.asarray(np.sign(a) * (np.abs(a) // b))


def dot(a: Ints, b: Ints) -> Ints:
    product = a * b
    return np.asarray(product[0] + product[1])


def length(v: Ints) -> Ints:
    # A float64 root, rounded down, is exact below 2**52. The largest board stays below 2**40.
    return np.sqrt(dot(v, v)).astype(np.int64)


def scale(v: Ints, n: Ints | int) -> Ints:
    return div(v * n, np.maximum(length(v), 1))


class Batch:
    """The bodies of many worlds, one entry for each in every array but `water`."""

    def __init__(self, cases: list[Json]) -> None:
        bodies = [body for case in cases for body in case["bodies"]]
        boards = [case.get("board", "standard") for case in cases]
        boards = [STANDARD_BOARD if board == "standard" else board for board in boards]

        def numbers(name: str) -> Ints:
            return np.array([body.get(name, 0) for body in bodies], np.int64)

        def flags(name: str, default: bool = False) -> Bools:
            return np.array([body.get(name, default) for body in bodies], np.bool_)

        def vectors(pairs: list[Any]) -> Ints:
            return np.array([[x for x, _ in pairs], [y for _, y in pairs]], np.int64)

        self.side, self.radius, self.speed = numbers("side"), numbers("radius"), numbers("speed")
        self.static, self.flies = flags("static"), flags("flies")
        self.attacking, self.charged = flags("attacking"), flags("charged")
        self.tangible = flags("tangible", True)
        self.stopped_by_water = flags("deploying") & ~self.flies
        stated, derived = numbers("mass"), self.radius**2 // 250 * self.radius // 62500
        self.mass = np.where(stated == 0, derived, stated).clip(1, 20)
        self.start = vectors([body["pos"] for body in bodies])
        self.aim = vectors([body.get("aim", body["pos"]) for body in bodies])
        self.segment = vectors([body.get("segment", (0, 0)) for body in bodies])
        self.waypoint = vectors([body.get("waypoint") or (0, 0) for body in bodies])
        self.has_waypoint = np.array([bool(body.get("waypoint")) for body in bodies], np.bool_)

        # What the pass changes.
        self.pos, self.offset = self.start.copy(), numbers("offset")
        self.facing = vectors([b.get("facing", (0, -256 if b["side"] else 256)) for b in bodies])
        self.reached, self.dropped = np.zeros_like(self.static), np.zeros_like(self.static)

        # What a body needs to know of its world.
        counts = np.array([len(case["bodies"]) for case in cases], np.int64)
        self.world = np.repeat(np.arange(len(cases)), counts)
        self.first, self.count = (counts.cumsum() - counts)[self.world], counts[self.world]
        shapes = vectors([(len(board[0]), len(board)) for board in boards])
        areas = shapes.prod(axis=0)
        self.shape, self.first_cell = shapes[:, self.world], (areas.cumsum() - areas)[self.world]
        terrain = "".join("".join(board) for board in boards).encode()
        self.water = np.frombuffer(terrain, np.uint8) == ord("~")
        seats = np.array([case.get("rules", {}).get("frame") == "seat" for case in cases], np.bool_)
        self.rotated = seats[self.world] & (self.side == 1)

    def in_frame(self, u: Ints, points: Ints) -> Ints:
        """Points as each unit sees them (section 5), or back: a rotation undoes itself.

        Only buckets, shifts and cells need this. The rest of the law is the same from both seats.
        """
        return np.where(self.rotated[u], self.shape[:, u] * CELL - points, points)

    def pairs(self, u: Ints) -> tuple[Ints, Ints]:
        """Every (i, e) where `u[i]` interacts with `e` and might be near it."""
        count = self.count[u]
        i = np.repeat(np.arange(len(u)), count)
        e = np.arange(len(i)) + np.repeat(self.first[u] - (count.cumsum() - count), count)
        # Only this test sees all of a world, so it is cheap. Per axis, avoidance looks at most
        # 256 beyond the two radii, and separation 20.
        reach = np.repeat(self.radius[u] + 256, count) + self.radius[e]
        x, y = (np.abs(axis[e] - np.repeat(axis[u], count)) for axis in self.pos)
        close = np.maximum(x, y) < reach
        i, e = i[close], e[close]
        me = u[i]
        keep = (e != me) & self.tangible[e] & self.tangible[me] & (self.flies[e] == self.flies[me])
        return i[keep], e[keep]

    def near(self, u: Ints, e: Ints, p: Ints, r: Ints) -> tuple[Bools, Ints]:
        """3.1, pair by pair: whether `near(p, r)` yields `e`, and the lowest shared bucket."""
        d = self.pos[:, e] - p
        half = self.radius[e] + np.where(self.static[e], 0, 250)
        p, q = self.in_frame(u, p), self.in_frame(u, self.start[:, e])
        # The last bucket overhangs the board, so a square off the board may still lie in it.
        low = np.maximum(np.maximum(p - r, q - half), 0) >> 10
        high = np.minimum(np.minimum(p + r, q + half), self.shape[:, u] * CELL - 1) >> 10
        return (low <= high).all(axis=0) & (dot(d, d) < (r + self.radius[e]) ** 2), low

    def avoid(self, u: Ints, i: Ints, e: Ints) -> None:
        """3.2, with the decay."""
        me = u[i]
        pos, facing, static = self.pos[:, me], self.facing[:, me], self.static[e]
        seen, bucket = self.near(me, e, pos + facing, np.minimum(self.radius[me], 500))
        seen &= ~self.attacking[me]
        gap = self.waypoint[:, me] - self.pos[:, e]
        covered = self.has_waypoint[me] & (dot(gap, gap) < self.radius[e] ** 2)
        self.dropped[me[seen & static & covered]] = True

        same_way = ~self.attacking[e] & (dot(facing, self.facing[:, e]) > 0)
        outweighed = self.charged[me] & (self.mass[me] > self.mass[e])
        votes = seen & (static | ~(same_way | outweighed))
        d = self.pos[:, e] - pos
        turn = d[0] * facing[1] - d[1] * facing[0] < 0
        vote = np.where(self.offset[e] == 0, turn, self.offset[e] > 0)
        # Packed in order of precedence, the greatest ballot decides, so nothing needs sorting.
        ballot = static.astype(np.int64) << 60 | bucket[0] << 50 | bucket[1] << 40 | e << 1 | vote
        deciding = np.full(len(u), -1, np.int64)
        np.maximum.at(deciding, i[votes], ballot[votes])

        way = np.where(deciding < 0, 0, 2 * (deciding & 1) - 1)
        nudge = np.where(deciding >> 60 == 1, 20 * way, 0)
        offset = self.offset[u]
        offset = np.where(offset == 0, 200 * way, (offset + nudge).clip(-200, 200))
        self.offset[u] = offset - offset.clip(-10, 10)

    def separate(self, u: Ints, i: Ints, e: Ints) -> Ints:
        """3.3: the push on each unit."""
        me = u[i]
        pos, radius = self.pos[:, me], self.radius[me]
        seen, _ = self.near(me, e, pos, radius + 20)
        radii = self.radius[e] + np.where(self.static[e], np.minimum(radius, 500), radius)
        d = pos - self.pos[:, e]
        d[1] = np.where(d.any(axis=0), d[1], 2 * self.side[me] - 1)
        touching = seen & (dot(d, d) <= radii**2)
        dist = length(d)
        force = np.minimum(np.minimum(radii - dist, 300) * self.mass[e] // self.mass[me], 299) + 1
        total = np.zeros((2, len(u)), np.int64)
        for axis, shares in zip(total, div(d * force, dist), strict=True):
            np.add.at(axis, i[touching], shares[touching])
        push = div(total, np.maximum(np.bincount(i[touching], minlength=len(u)), 1))
        return np.where(dot(push, push) > 150**2, scale(push, 150), push)

    def blocked(self, u: Ints, cell: Ints) -> Bools:
        """Whether each unit is kept out of a cell, which is given in its own frame."""
        shape = self.shape[:, u]
        on_board = ((cell >= 0) & (cell < shape)).all(axis=0)
        col, row = np.where(self.rotated[u], shape - 1 - cell, cell) * on_board
        water = self.water[self.first_cell[u] + row * shape[0] + col]
        return np.asarray(~on_board | (water & self.stopped_by_water[u]))

    def step(self, u: Ints, push: Ints) -> None:
        """3.4, in each unit's own frame."""
        sign = np.where(self.rotated[u], -1, 1)
        pos, aim = self.in_frame(u, self.pos[:, u]), self.in_frame(u, self.aim[:, u])
        d = aim - pos
        heading = scale(d, 256)
        n = np.minimum(self.speed[u], length(d).clip(1, 250))
        s = div(heading * n, 256)
        a = self.offset[u]
        turned = (s * (256 - np.abs(a)) >> 8) + (np.array([s[1], -s[0]]) * a >> 8)
        new: Ints = pos + np.where(a == 0, s, scale(turned, n)) + push * sign

        # A step and a push are at most 400 on an axis, so they never skip a cell.
        cell, entered = pos // CELL, new // CELL
        stop_x = self.blocked(u, np.array([entered[0], cell[1]]))
        stop_y = self.blocked(u, np.array([cell[0], entered[1]]))
        new = np.where([stop_x, stop_y], new.clip(cell * CELL, cell * CELL + CELL - 1), new)

        self.pos[:, u] = self.in_frame(u, new)
        self.facing[:, u] = np.where(d.any(axis=0), sign * heading, self.facing[:, u])
        self.reached[u] = div((aim - new) * sign * self.segment[:, u], 256).sum(axis=0) <= 1000


def contact(cases: list[Json]) -> list[Json]:
    """3.5, for all the cases at once."""
    batch = Batch(cases)
    movers = np.flatnonzero(~batch.static)
    world = batch.world[movers]
    place = np.arange(len(movers)) - np.searchsorted(world, world)
    by_place = movers[np.argsort(place, kind="stable")]
    for u in np.split(by_place, np.bincount(place).cumsum())[:-1]:
        i, e = batch.pairs(u)
        batch.avoid(u, i, e)
        batch.step(u, batch.separate(u, i, e))

    outcomes: list[Json] = [{"units": []} for _ in cases]
    columns = (batch.world, batch.pos.T, batch.facing.T, batch.offset, batch.reached, batch.dropped)
    rows = zip(*(column[movers].tolist() for column in columns), strict=True)
    for case, pos, facing, offset, reached, dropped in rows:
        outcomes[case]["units"].append(
            {"pos": pos, "facing": facing, "offset": offset, "reached": reached, "dropped": dropped}
        )
    return outcomes


def main() -> None:
    print(json.dumps(GREETING), flush=True)
    cases: list[Json] = []
    for line in sys.stdin:
        message = json.loads(line)
        if message.get("flush"):
            sys.stdout.writelines(json.dumps(outcome) + "\n" for outcome in contact(cases))
            sys.stdout.flush()
            cases = []
        else:
            cases.append(message)


if __name__ == "__main__":
    main()

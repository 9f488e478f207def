"""A whole engine for the case kind `contact`, to start a port from.

    twinstep check --engine "python3 examples/python/contact.py"

It follows section 3 of docs/laws/lanes.md and speaks the protocol of docs/formats.md.
To watch a bug being found, break the line marked BREAK ME.
"""

import json
import sys
from dataclasses import dataclass, replace
from math import isqrt
from typing import Any, NamedTuple

Json = dict[str, Any]

CELL = 500
RIVER = "~" * 5 + "." * 4 + "~" * 18 + "." * 4 + "~" * 5
# Contact sees no roads, so the standard board is its river.
STANDARD_BOARD = ["." * 36] * 30 + [RIVER] * 4 + ["." * 36] * 30


def div(a: int, b: int) -> int:
    """The law's `a / b` for b > 0. It truncates toward zero, where Python's `//` rounds down."""
    return a // b if a >= 0 else -(-a // b)


class Vec(NamedTuple):
    x: int
    y: int

    def plus(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y)

    def minus(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y)

    def len2(self) -> int:
        return self.x * self.x + self.y * self.y

    def scale(self, n: int) -> "Vec":
        length = max(1, isqrt(self.len2()))
        return Vec(div(self.x * n, length), div(self.y * n, length))


ZERO = Vec(0, 0)


@dataclass
class Body:
    side: int
    pos: Vec
    start: Vec  # where the tick found it, which fixes its buckets
    radius: int
    mass: int
    facing: Vec
    aim: Vec
    segment: Vec
    waypoint: Vec | None
    static: bool = False
    tangible: bool = True
    flies: bool = False
    deploying: bool = False
    attacking: bool = False
    charged: bool = False
    offset: int = 0
    speed: int = 0


def read_body(given: Json) -> Body:
    pos, radius = Vec(*given["pos"]), given["radius"]
    mass = given.get("mass") or radius * radius // 250 * radius // 62500
    worked_out: Json = {
        "pos": pos,
        "start": pos,
        "mass": min(max(mass, 1), 20),
        "facing": Vec(*given.get("facing", (0, -256 if given["side"] else 256))),
        "aim": Vec(*given.get("aim", pos)),
        "segment": Vec(*given.get("segment", ZERO)),
        "waypoint": Vec(*given["waypoint"]) if given.get("waypoint") else None,
    }
    return Body(**(given | worked_out))


class World:
    def __init__(self, board: list[str], bodies: list[Body]) -> None:
        self.board, self.bodies = board, bodies
        self.size = Vec(CELL * len(board[0]), CELL * len(board))

    def near(self, u: Body, p: Vec, r: int) -> list[Body]:
        """3.1: the neighbours that `u` interacts with, in the law's order."""
        found = []
        for e in self.bodies:
            if e is u or not (u.tangible and e.tangible) or e.flies != u.flies:
                continue
            if e.pos.minus(p).len2() >= (r + e.radius) ** 2:
                continue
            half = e.radius if e.static else e.radius + 250
            axes = list(zip(p, e.start, self.size, strict=True))
            first = [max(a - r, b - half, 0) >> 10 for a, b, _ in axes]
            last = [min(a + r, b + half, size - 1) >> 10 for a, b, size in axes]
            if first[0] <= last[0] and first[1] <= last[1]:
                found.append((first, e))
        return [e for _, e in sorted(found, key=lambda entry: entry[0])]

    def avoid(self, u: Body) -> bool:
        """3.2: turns the offset by the deciding vote, and says whether the waypoint is dropped."""
        static_vote = mover_vote = None
        dropped = False
        for e in self.near(u, u.pos.plus(u.facing), min(u.radius, 500)):
            d = e.pos.minus(u.pos)
            turn = d.x * u.facing.y - d.y * u.facing.x < 0
            if e.static:
                static_vote = turn
                dropped |= u.waypoint is not None and u.waypoint.minus(e.pos).len2() < e.radius**2
                continue
            alongside = not e.attacking and u.facing.x * e.facing.x + u.facing.y * e.facing.y > 0
            if not alongside and not (u.charged and u.mass > e.mass):
                mover_vote = e.offset > 0 if e.offset else turn
        vote = mover_vote if static_vote is None else static_vote
        if vote is not None and u.offset == 0:
            u.offset = 200 if vote else -200
        elif static_vote is not None:
            u.offset = min(max(u.offset + (20 if static_vote else -20), -200), 200)
        return dropped

    def push(self, u: Body) -> Vec:
        """3.3: the mean of the neighbours' shares."""
        total, shares = ZERO, 0
        for e in self.near(u, u.pos, u.radius + 20):
            radii = e.radius + (min(u.radius, 500) if e.static else u.radius)
            d = u.pos.minus(e.pos) if u.pos != e.pos else Vec(0, 1 if u.side else -1)
            if d.len2() > radii * radii:
                continue
            dist = isqrt(d.len2())
            force = min(299, min(radii - dist, 300) * e.mass // u.mass) + 1
            # BREAK ME: write Python's own division here, `d.x * force // dist`.
            share = Vec(div(d.x * force, dist), div(d.y * force, dist))
            total, shares = total.plus(share), shares + 1
        push = Vec(div(total.x, shares), div(total.y, shares)) if shares else ZERO
        return push.scale(150) if push.len2() > 150 * 150 else push

    def stops(self, u: Body, col: int, row: int) -> bool:
        if not (0 <= row < len(self.board) and 0 <= col < len(self.board[0])):
            return True
        return self.board[row][col] == "~" and u.deploying and not u.flies

    def step(self, u: Body, push: Vec) -> bool:
        """3.4: moves the unit, and says whether it reached its aim."""
        d = u.aim.minus(u.pos)
        n = min(u.speed, max(1, isqrt(d.len2())), 250)
        heading = d.scale(256)
        s = Vec(div(heading.x * n, 256), div(heading.y * n, 256))
        if u.offset:
            a, k = u.offset, 256 - abs(u.offset)
            s = Vec((s.x * k >> 8) + (s.y * a >> 8), (s.y * k >> 8) + (-s.x * a >> 8)).scale(n)
        if d != ZERO:
            u.facing = heading
        col, row = u.pos.x // CELL, u.pos.y // CELL
        x, y = u.pos.plus(s).plus(push)
        if x // CELL != col and self.stops(u, x // CELL, row):
            x = min(max(x, CELL * col), CELL * col + CELL - 1)
        if y // CELL != row and self.stops(u, col, y // CELL):
            y = min(max(y, CELL * row), CELL * row + CELL - 1)
        u.pos = Vec(x, y)
        t = u.aim.minus(u.pos)
        return div(t.x * u.segment.x, 256) + div(t.y * u.segment.y, 256) <= 1000

    def update(self, index: int) -> Json:
        """3.5: one unit's turn."""
        u = self.bodies[index]
        dropped = not u.attacking and self.avoid(u)
        u.offset -= min(max(u.offset, -10), 10)
        return {"reached": self.step(u, self.push(u)), "dropped": dropped}

    def rotated(self) -> "World":
        """Section 5: the world as side 1 sees it from its seat."""
        bodies = [
            replace(
                body,
                side=1 - body.side,
                pos=self.size.minus(body.pos),
                start=self.size.minus(body.start),
                aim=self.size.minus(body.aim),
                waypoint=self.size.minus(body.waypoint) if body.waypoint else None,
                facing=ZERO.minus(body.facing),
                segment=ZERO.minus(body.segment),
            )
            for body in self.bodies
        ]
        return World([row[::-1] for row in reversed(self.board)], bodies)


def contact(case: Json) -> Json:
    board = case.get("board", "standard")
    bodies = [read_body(body) for body in case["bodies"]]
    world = World(STANDARD_BOARD if board == "standard" else board, bodies)
    units = []
    for index, body in enumerate(bodies):
        if body.static:
            continue
        if body.side == 1 and case.get("rules", {}).get("frame") == "seat":
            seat = world.rotated()
            flags = seat.update(index)
            world = seat.rotated()
        else:
            flags = world.update(index)
        u = world.bodies[index]
        units.append({"pos": u.pos, "facing": u.facing, "offset": u.offset} | flags)
    return {"units": units}


def main() -> None:
    print(json.dumps({"protocol": 1, "name": "python-contact", "kinds": ["contact"]}), flush=True)
    for line in sys.stdin:
        print(json.dumps(contact(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()

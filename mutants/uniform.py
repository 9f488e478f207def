"""The baseline: lanes cases with every field drawn uniformly, and nothing aimed at anything.

Sizes, speeds and times come from ranges like the game's rather than from the whole of the limits,
where nearly every unit would start in reach of its target or never finish deploying.
"""

import random
from typing import Any

Case = dict[str, Any]
MOVERS = ["walker", "jumper", "hoverer", "flyer"]


class Uniform:
    """Draws one case, on the standard board or on random terrain of up to its size."""

    def __init__(self, kind: str, index: int) -> None:
        self.random = random.Random(f"{kind} {index}")
        self.cols, self.rows = 36, 64
        board: str | list[str] = "standard"
        if self.flag():
            self.cols, self.rows = self.upto(36, 1), self.upto(64, 1)
            board = ["".join(self.random.choices(".=~", k=self.cols)) for _ in range(self.rows)]
        rules = {
            "water": self.random.choice(["priced", "wall"]),
            "boxes": self.random.choice(["all", "friendly"]),
            "goal_avoids_boxes": self.flag(),
            "frame": self.random.choice(["absolute", "seat"]),
        }
        fields = {"route": self.route, "contact": self.contact, "battle": self.battle}[kind]()
        self.case: Case = {"kind": kind, "board": board, "rules": rules} | fields

    def upto(self, most: int, least: int = 0) -> int:
        return self.random.randint(least, most)

    def flag(self) -> bool:
        return self.upto(1) == 1

    def point(self) -> list[int]:
        return [self.upto(500 * self.cols - 1, 1), self.upto(500 * self.rows - 1, 1)]

    def direction(self) -> list[int]:
        return [self.upto(256, -256), self.upto(256, -256)]

    def building(self) -> Case:
        side, radius, mass = self.upto(1), self.upto(1500, 1), self.upto(25)
        return {"side": side, "pos": self.point(), "radius": radius, "mass": mass}

    def route(self) -> Case:
        return {
            "side": self.upto(1),
            "start": self.point(),
            "target": self.point(),
            "reach": self.upto(6000),
            "mover": self.random.choice([*MOVERS, "tunneller"]),
            "target_flies": self.flag(),
            "buildings": [self.building() for _ in range(self.upto(10))],
        }

    def contact(self) -> Case:
        return {"bodies": [self.body() for _ in range(self.upto(30, 2))]}

    def body(self) -> Case:
        body = self.building() | {"tangible": self.flag(), "static": self.flag()}
        if not body["static"]:
            body |= {name: self.flag() for name in ("flies", "deploying", "attacking", "charged")}
            body |= {"facing": self.direction(), "segment": self.direction()}
            body |= {"offset": self.upto(200, -200), "speed": self.upto(300), "aim": self.point()}
            body |= {"waypoint": self.point() if self.flag() else None}
        return body

    def battle(self) -> Case:
        ticks, spawns = self.upto(80, 1), self.upto(12, 1)
        script = [self.spawn(spawns) | {"id": index} for index in range(spawns)]
        script += [self.event(spawns) | {"id": self.upto(spawns)} for _ in range(self.upto(12))]
        return {"ticks": ticks, "script": [it | {"tick": self.upto(ticks)} for it in script]}

    def targets(self, spawns: int) -> list[int]:
        return [self.upto(spawns) for _ in range(self.upto(3))]

    def spawn(self, spawns: int) -> Case:
        if self.flag():
            return self.building() | {"event": "building"}
        stop_ms = self.upto(1000)
        return self.building() | {
            "event": "unit",
            "speed": self.upto(300),
            "range": self.upto(6000),
            "continuous": self.flag(),
            "mover": self.random.choice(MOVERS),
            "jump_speed": self.upto(250, 1),
            "stop_ms": stop_ms,
            "wait_ms": self.upto(stop_ms),
            "deploy_ms": self.upto(1000),
            "targets": self.targets(spawns),
            "tunnel": {"to": self.point(), "speed": self.upto(1000, 1)} if self.flag() else None,
        }

    def event(self, spawns: int) -> Case:
        events: list[Case] = [
            {"event": "remove"},
            {"event": "targets", "targets": self.targets(spawns)},
            {"event": "buff", "percent": self.upto(200, -200), "ticks": self.upto(40, 1)},
            {"event": "charge", "on": self.flag()},
            {"event": "knockback", "from": self.point(), "distance": self.upto(3000, 1)},
        ]
        return self.random.choice(events)

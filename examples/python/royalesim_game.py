"""A third party's whole battle, the `royalesim` 0.1.42 wheel, as a simulation.

twinstep check --engine 'python3 examples/python/royalesim_game.py [--mirror]' --cases 50
"""

import contextlib
import json
import random
import sys
from typing import Any

import royalesim

import twinstep

WHEEL: Any = royalesim  # It has no type stubs.
WIDTH, HEIGHT = (size * WHEEL.SUBTILE_PER_MILLITILE for size in (18_000, 32_000))
CARDS = len(json.loads(WHEEL.Battle(None, [[0, 1, 2]] * 2).catalogue_json()))
Json = dict[str, Any]


class Royale(twinstep.Simulation):
    @staticmethod
    def generate(rng: random.Random, size: int) -> Json:
        while True:
            decks = [rng.sample(range(CARDS), 8) for _ in "01"]
            with contextlib.suppress(twinstep.Unsupported):  # A deck may have too many champions.
                Royale(setup := {"seed": rng.randrange(1000), "decks": decks})
                return setup

    def __init__(self, setup: Json) -> None:
        self.battle = WHEEL.Battle(None, [[0, 1, 2]] * 2)
        try:
            self.battle.reset(setup["seed"], setup["decks"], 0, 2400, [10_000] * 2, None, [])
        except (ValueError, OverflowError) as error:
            raise twinstep.Unsupported(str(error)) from error

    def suggest(self, rng: random.Random) -> list[list[int]]:
        tries = [[t, rng.randrange(4), rng.randrange(WIDTH), rng.randrange(HEIGHT)] for t in (0, 1)]
        return [play for play in tries if self.battle.check_deploy(*play) == 0]

    def step(self, inputs: list[list[int]]) -> None:
        """A quarter of a second. The wheel passes over a play that it does not allow."""
        if any(min(play) < 0 or play[0] > 1 for play in inputs):
            raise twinstep.Unsupported("there is no such side, slot or place")
        self.battle.step([tuple(play) for play in inputs], 5)

    def state(self) -> Json:
        state: Json = json.loads(self.battle.state_json())
        bodies = [dict(zip(WHEEL.ENTITY_FIELDS, row, strict=True)) for row in state["entities"]]
        return state | {"entities": bodies, "hash": self.battle.state_hash()}

    def save(self) -> str:
        return str(self.battle.save().hex())

    def load(self, saved: str) -> None:
        self.battle.load(bytes.fromhex(saved))


class Mirrored(Royale):
    """Only what has the same meaning from both seats: each side's bodies, in no order."""

    def state(self) -> Json:
        bodies = super().state()["entities"]
        seen = [[it["team"], it["unit_type"], it["hp"], it["x"], it["y"]] for it in bodies]
        return {"bodies": sorted(seen)}

    @staticmethod
    def mirror(part: str, value: Any) -> Any:  # noqa: ANN401
        if part == "setup":
            return value | {"decks": value["decks"][::-1]}
        rows = value if part == "inputs" else value["bodies"]
        rows = [[1 - team, *rest, WIDTH - x, HEIGHT - y] for team, *rest, x, y in rows]
        return rows if part == "inputs" else {"bodies": sorted(rows)}


if __name__ == "__main__":
    (Mirrored if "--mirror" in sys.argv else Royale).serve()

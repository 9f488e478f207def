"""A duel on a line, as a simulation. It needs only the standard library.

    twinstep check --engine 'python3 examples/python/game.py'

docs/simulations.md has the protocol that `answer` speaks.
"""

import copy
import json
import random
import sys
from typing import Any

Json = dict[str, Any]
SAVED = ["players", "mines", "luck"]


class Duel:
    def __init__(self, setup: Json) -> None:
        self.players = [{"x": x, "hp": 100} for x in setup["places"]]
        self.mines: list[Json] = []
        self.luck: int = setup["luck"]

    def suggest(self, rng: random.Random) -> list[Json]:
        player = rng.randrange(2)
        inputs: list[Json] = [{"op": "walk", "player": player, "by": rng.randint(-9, 9)}]
        # The input that makes a mine also names it, so dropping one mine renames no other.
        if (name := rng.randrange(100)) not in [mine["name"] for mine in self.mines]:
            inputs.append({"op": "lay", "player": player, "name": name})
        if self.mines:
            inputs.append({"op": "blow", "name": rng.choice(self.mines)["name"]})
        return [it for it in inputs if rng.random() < 0.5]

    def step(self, inputs: list[Json]) -> str | None:
        """Plays a tick, or says why its inputs are not legal."""
        for it in inputs:
            named = [mine for mine in self.mines if mine["name"] == it.get("name")]
            if it.get("player", 0) not in (0, 1) or bool(named) != (it["op"] == "blow"):
                return f"{it} is not legal now"
            if it["op"] == "walk":
                self.players[it["player"]]["x"] += it["by"]
            elif it["op"] == "lay":
                self.mines.append({"name": it["name"], "x": self.players[it["player"]]["x"]})
            else:
                self.mines.remove(named[0])
                self.luck = (self.luck * 75 + 74) % 65537
                for player in self.players:
                    if abs(player["x"] - named[0]["x"]) <= 20:
                        player["hp"] -= 1 + self.luck % 6
        return None

    def state(self) -> Json:
        return {"players": self.players, "mines": self.mines}


def mirrored(part: str, value: Any) -> Any:  # noqa: ANN401
    """The line turned about 50, with the players swapped."""
    if part == "setup":
        return value | {"places": [100 - x for x in reversed(value["places"])]}
    if part == "inputs":
        turned = [it | {"by": -it["by"]} if "by" in it else it for it in value]
        return [it | {"player": 1 - it["player"]} if "player" in it else it for it in turned]
    value = copy.deepcopy(value)
    for thing in value["players"] + value["mines"]:
        thing["x"] = 100 - thing["x"]
    return value | {"players": value["players"][::-1]}


def shapes(state: Json) -> list[Json]:
    players = enumerate(state["players"])
    return [
        {"shape": "disc", "centre": [it["x"], 20], "radius": 4, "label": f"{seat} hp {it['hp']}"}
        for seat, it in players
    ] + [{"shape": "mark", "at": [it["x"], 10], "label": str(it["name"])} for it in state["mines"]]


def answer(game: Duel, request: str, value: Any) -> Json:  # noqa: ANN401
    if request == "generate":
        rng = random.Random(value["seed"])
        return {"setup": {"places": rng.sample(range(100), 2), "luck": rng.randrange(65537)}}
    if request == "suggest":
        return {"inputs": game.suggest(random.Random(value["seed"]))}
    if request == "save":
        return {"saved": {name: getattr(game, name) for name in SAVED}}
    if request == "mirror":
        return {part: mirrored(part, it) for part, it in value.items()}
    if request == "draw":
        return {"shapes": shapes(value)}
    if request == "load":
        vars(game).update(value)
    if request == "step" and (why := game.step(value)):
        return {"unsupported": why}
    return {"state": game.state()}


def main() -> None:
    can = {"simulates": True, "saves": True, "mirrors": True, "draws": True}
    print(json.dumps({"protocol": 1, "name": "duel", **can}), flush=True)
    game = Duel({"places": [], "luck": 0})
    for line in sys.stdin:
        [(request, value)] = json.loads(line).items()
        if request == "start":
            game = Duel(value)
        print(json.dumps(answer(game, request, value)), flush=True)


if __name__ == "__main__":
    main()

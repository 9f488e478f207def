"""A Python class as a simulation."""

import json
import os
import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from ._errors import Unsupported
from ._options import to_json


class Simulation(ABC):
    """A deterministic system that moves in ticks. Set-ups, inputs, states and saves are any JSON.

    Give a subclass to `check`, or call its `serve` in a program of its own. It may also have:

    - `save(self)` and `load(self, saved)`, for the reload and rollback twins;
    - a static `mirror(part, value)`, which gives a "setup", some "inputs" or a "state" as it is
      seen from the other seat;
    - a static `draw(state)`, which gives a list of shapes.
    """

    @staticmethod
    def generate(rng: random.Random, size: int) -> Any:  # noqa: ANN401
        """A set-up, of a size from 1 to 100. By default there is none."""
        return None

    @abstractmethod
    def __init__(self, setup: Any) -> None:  # noqa: ANN401
        """A new game. It raises `Unsupported` if the set-up is not legal."""

    def suggest(self, rng: random.Random) -> Sequence[Any]:
        """Inputs for the next tick that are legal now. It must change nothing."""
        return []

    @abstractmethod
    def step(self, inputs: list[Any]) -> None:
        """Plays one tick. It raises `Unsupported` if the inputs are not legal now."""

    @abstractmethod
    def state(self) -> Any:  # noqa: ANN401
        """All of the game that must be the same in its twins."""

    @classmethod
    def serve(cls) -> None:
        """Speaks the protocol on standard input and output. What the game prints goes to stderr."""
        sys.stdout.flush()
        with os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8") as answers:
            os.dup2(2, 1)
            print(greeting(cls), file=answers)
            answer = answerer(cls)
            for line in sys.stdin.buffer:
                print(answer(line), file=answers)


def greeting(simulation: type[Simulation]) -> str:
    """The protocol's first line."""
    if hasattr(simulation, "save") != hasattr(simulation, "load"):
        raise TypeError(f"{simulation.__qualname__} must have both `save` and `load`, or neither")
    can = {f"{method}s": hasattr(simulation, method) for method in ("save", "mirror", "draw")}
    return to_json({"protocol": 1, "name": simulation.__qualname__, "simulates": True, **can})


def answerer(simulation: Any) -> Callable[[str | bytes], str]:  # noqa: ANN401
    """What answers each line of the protocol, about one game at a time."""
    game: Any = None

    def reply(request: str, value: Any) -> dict[str, Any]:  # noqa: ANN401
        nonlocal game
        match request:
            case "generate":
                return {"setup": simulation.generate(random.Random(value["seed"]), value["size"])}
            case "suggest":
                return {"inputs": list(game.suggest(random.Random(value["seed"])))}
            case "save":
                return {"saved": game.save()}
            case "mirror":
                return {part: simulation.mirror(part, it) for part, it in value.items()}
            case "draw":
                return {"shapes": simulation.draw(value)}
            case "start":
                game = simulation(value)
            case "step":
                game.step(value)
            case "load":
                game.load(value)
        return {"state": game.state()}

    def answer(line: str | bytes) -> str:
        [(request, value)] = json.loads(line).items()
        try:
            return to_json(reply(request, value))
        except Unsupported as refusal:
            return to_json({"unsupported": str(refusal)})

    return answer

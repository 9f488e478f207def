"""A law of its own: an ability whose charges come back one at a time, as in many games.

`cooldown.py law` counts down every tick. `cooldown.py server` works the charges out only when
they are asked for, as a server with many players would, and has a bug.

    twinstep check --against 'python3 cooldown.py law' --engine 'python3 cooldown.py server'
"""

import json
import random
import sys
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


def generate(seed: int, size: int) -> Json:
    rng = random.Random(seed)
    waits = [rng.randint(0, 12) for _ in range(rng.randint(1, 1 + size // 5))]
    charges, recharge = rng.randint(1, 4), rng.randint(1, 20)
    return {"kind": "cooldown", "charges": charges, "recharge": recharge, "waits": waits}


def is_valid(case: Json) -> bool:
    waits_fit = all(0 <= wait <= 1000 for wait in case["waits"])
    return waits_fit and min(case["charges"], case["recharge"]) > 0


def law(case: Json) -> Iterator[Json]:
    """The player waits some ticks and then tries to cast, again and again."""
    charges, progress = case["charges"], 0
    for wait in case["waits"]:
        for _ in range(wait):
            if charges < case["charges"]:
                progress += 1
            if progress == case["recharge"]:
                charges, progress = charges + 1, 0
        cast = charges > 0
        charges -= cast
        yield {"cast": cast, "charges": charges}


def server(case: Json) -> Iterator[Json]:
    charges, now, since = case["charges"], 0, 0
    for wait in case["waits"]:
        now += wait
        gained = (now - since) // case["recharge"]
        charges = min(charges + gained, case["charges"])
        # The bug: this forgets the ticks that had already gone toward the next charge.
        if gained or charges == case["charges"]:
            since = now
        cast = charges > 0
        charges -= cast
        yield {"cast": cast, "charges": charges}


def main(side: str) -> None:
    greeting = {"protocol": 1, "name": f"the {side}", "kinds": ["cooldown"], "generates": True}
    print(json.dumps(greeting), flush=True)
    for message in map(json.loads, sys.stdin):
        if "generate" in message:
            answer = generate(message["generate"]["seed"], message["generate"]["size"])
        elif is_valid(message):
            answer = {"frames": list({"law": law, "server": server}[side](message))}
        else:
            answer = {"unsupported": "a number is out of range"}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])

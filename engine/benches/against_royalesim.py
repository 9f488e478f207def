"""Times RoyaleSim's `Battle.step` beside the lanes engine's tick, on a like scene.

    pip install royalesim==0.1.42
    python engine/benches/against_royalesim.py

Both sides run the six towers and five Knights a side, from random tile centres, for 300 ticks.
They do not do the same work: RoyaleSim also picks targets and does combat, and its Knights
fight and die. It is run as a black box, and its 300 ticks are one call, so Python adds nothing.
"""

import importlib
import json
import random
import re
import statistics
import subprocess
import time
from pathlib import Path

# Imported by name, as the wheel has no type information.
royalesim = importlib.import_module("royalesim")

ROUNDS = 5
BATTLES = 100
TICKS = 300
DECK = [
    "Knight",
    "Giant",
    "Archer",
    "Musketeer",
    "Valkyrie",
    "MiniPekka",
    "HogRider",
    "Golem",
]
KNIGHT = 0
TOWER_HP = [[4824, 3052, 3052]] * 2
ROW = "ten Knights, no remembered routes"

Spawn = tuple[int, int, int, int, int]


def knights(dice: random.Random) -> list[Spawn]:
    """Five Knights a side, each on a tile centre of its own half, at full health."""
    tile = royalesim.SUBTILE
    return [
        (
            side,
            KNIGHT,
            dice.randrange(18) * tile + tile // 2,
            dice.choice(rows) * tile + tile // 2,
            -1,
        )
        for side, rows in enumerate([range(15), range(17, 32)])
        for _ in range(5)
    ]


def royalesim_tick_us() -> float:
    """The mean time of a tick of RoyaleSim, over battles that last the whole 300."""
    dice = random.Random(1)
    battle = royalesim.Battle(DECK, [[0, 1, 2]] * 2)
    seconds = 0.0
    for seed in range(BATTLES):
        battle.reset(seed, [list(range(len(DECK)))] * 2, 0, 0, [0, 0], TOWER_HP, knights(dice))
        start = time.perf_counter()
        battle.step([], TICKS)
        seconds += time.perf_counter() - start
        if json.loads(battle.state_json())["tick"] != TICKS:
            raise SystemExit(f"battle {seed} ended early")
    return seconds * 1e6 / (BATTLES * TICKS)


def engine_tick_us() -> float:
    """The time of a tick of the engine, from its row of the benchmark's table."""
    command = [
        "cargo",
        "bench",
        "-q",
        "-p",
        "twinstep-engine",
        "--bench",
        "lanes",
        "--",
        ROW,
    ]
    table = subprocess.check_output(command, cwd=Path(__file__).parent, encoding="utf-8")
    cell = re.search(rf"{ROW} *\| *([0-9.]+) (ns|µs)", table)
    if cell is None:
        raise SystemExit(f"the benchmark printed no row {ROW!r}")
    return float(cell[1]) / (1000 if cell[2] == "ns" else 1)


def main() -> None:
    """Runs the two by turns, and prints the medians."""
    rounds = [(engine_tick_us(), royalesim_tick_us()) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = statistics.median(theirs / ours for ours, theirs in rounds)
    print(f"twinstep-engine, movement only: {ours:.2f} µs a tick")
    rival = f"royalesim {royalesim.__version__}"
    print(f"{rival}, with combat: {theirs:.1f} µs a tick, {ratio:.0f} times as long")


if __name__ == "__main__":
    main()

"""Times events against a step, and a step by turns with the same work in Rust.

    pip install .
    python benches/python_calls.py

The scene is that of the engine's benchmark: the six towers and five Knights a side.
"""

import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import twinstep

WORLDS = 1024
TICKS = 50
ROUNDS = 41
THREADS = sorted({1, os.cpu_count() or 1})
RUST = "cargo bench -q -p twinstep-engine --features serde --bench without_python -- --take-turns"


def battle(dice: random.Random) -> twinstep.World:
    """Each Knight stands on a tile of its own half, and goes after the nearer enemy princess."""
    world = twinstep.World(towers=True)
    for id in range(6, 16):
        side = id % 2
        x, y = dice.randrange(18) * 1000 + 500, (dice.randrange(15) + 17 * side) * 1000 + 500
        world.add_unit(id, side=side, pos=(x, y), radius=500, speed=60, mass=6, range=1200)
        world.set_targets(id, [4 - 3 * side + (x >= 9000)])
    return world


def batch_round(starts: list[twinstep.World], threads: int) -> Callable[[], float]:
    """Steps a batch a tick at a time, and reads its positions after each."""
    batch = twinstep.Batch(WORLDS, threads=threads)

    def run() -> float:
        for index, world in enumerate(starts):
            batch[index] = world
        start = time.perf_counter()
        for _ in range(TICKS):
            batch.step()
            _ = batch.pos
        return time.perf_counter() - start

    return run


def world_round(starts: list[twinstep.World]) -> Callable[[], float]:
    """Steps one world after another, with a call for each tick."""
    worlds = [world.copy() for world in starts]

    def run() -> float:
        for world, source in zip(worlds, starts, strict=True):
            world.copy_from(source)
        start = time.perf_counter()
        for world in worlds:
            for _ in range(TICKS):
                world.step()
        return time.perf_counter() - start

    return run


def event_calls(batch: twinstep.Batch) -> dict[str, Callable[[], None]]:
    """Calls that give every unit an event with values of its own.

    The lists of targets are new, but lead to the same towers, so that no Knight plans again.
    """
    rows, ids = batch.rows, batch.ids
    targets = np.stack([batch.target, 3 - 3 * batch.side], axis=-1)
    percent, charged, origin = 100 + ids, ids % 2 == 0, batch.pos.copy()
    listed = np.nonzero(batch.mask)[0].copy(), ids[batch.mask], targets[batch.mask]
    return {
        "set_targets": lambda: batch.set_targets(rows, ids, targets),
        "set_targets, as a list": lambda: batch.set_targets(*listed),
        "buff": lambda: batch.buff(rows, ids, percent=percent, ticks=5),
        "set_charged": lambda: batch.set_charged(rows, ids, charged),
        "knock_back": lambda: batch.knock_back(rows, ids, origin=origin, distance=500),
        "remove": lambda: batch.remove(rows, ids),
    }


def seconds(call: Callable[[], None]) -> float:
    """How long one call takes."""
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def report_events(starts: list[twinstep.World], threads: int) -> None:
    """Times each call against the step before it, in which the Knights only walk.

    A call may leave work to the next step, so what that step takes longer is counted too.
    """
    batch = twinstep.Batch(WORLDS, max_units=16, threads=threads)

    def restart() -> None:
        for index, world in enumerate(starts):
            batch[index] = world
        batch.step(10)

    restart()
    for name, call in event_calls(batch).items():
        alone, in_all = [], []
        for _ in range(ROUNDS):
            restart()
            step, own, next_step = seconds(batch.step), seconds(call), seconds(batch.step)
            alone.append(own / step)
            in_all.append((own + next_step) / step - 1)
        report(f"{name} on {threads} threads, times a step's", alone, 0.33)
        # These two change what the next step has to do.
        if name not in ("knock_back", "remove"):
            report("    with what it adds to the next step", in_all, 0.33)


def main() -> None:
    """Prints the median of each row's rounds, with its quartiles."""
    dice = random.Random(1)
    starts = [battle(dice) for _ in range(WORLDS)]
    for threads in THREADS:
        report_events(starts, threads)
    pipe, here = subprocess.PIPE, Path(__file__).parent
    with subprocess.Popen(RUST.split(), cwd=here, stdin=pipe, stdout=pipe, text=True) as rust:
        print(f"[{','.join(world.to_json() for world in starts)}]", file=rust.stdin)

        def by_turns(run: Callable[[], float], threads: int) -> list[tuple[float, float]]:
            """Python's and Rust's microseconds for a tick of one world, less a first round."""
            assert rust.stdout
            rounds = []
            for _ in range(ROUNDS + 1):
                print(json.dumps([threads, TICKS]), file=rust.stdin, flush=True)
                theirs = float(rust.stdout.readline())
                rounds.append((run() * 1e6 / WORLDS / TICKS, theirs * 1e6 / WORLDS / TICKS))
            return rounds[1:]

        for threads in THREADS:
            rounds = by_turns(batch_round(starts, threads), threads)
            report(f"Batch on {threads} threads, times Rust's", [a / b for a, b in rounds], 1.3)
        rounds = by_turns(world_round(starts), 0)
        report("World.step, µs over Rust's", [a - b for a, b in rounds], 0.3)


def report(name: str, values: list[float], most: float) -> None:
    """Prints one row."""
    low, median, high = statistics.quantiles(values)
    verdict = "met" if median <= most else "missed"
    print(f"{name}: {median:.2f} ({low:.2f} to {high:.2f}), of at most {most}: {verdict}")


if __name__ == "__main__":
    main()

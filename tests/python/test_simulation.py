"""A class as a simulation: in this process, as a program, and around another's engine."""

import json
import shlex
import subprocess
import sys
from inspect import getsource
from pathlib import Path

import pytest

import twinstep

ROYALE = [sys.executable, str(Path(__file__).parents[2] / "examples/python/royalesim_game.py")]


class Purse(twinstep.Simulation):
    def __init__(self, setup):
        self.coins, self.last = 0, 0

    def suggest(self, rng):
        return [rng.randint(-self.coins, 9)]

    def step(self, inputs):
        for change in inputs:
            if self.coins + change < 0:
                raise twinstep.Unsupported("too few coins")
            self.coins, self.last = self.coins + change + (self.last > 7), change

    def state(self):
        return {"coins": self.coins}

    def save(self):
        return [self.coins, self.last]

    def load(self, saved):
        self.coins, self.last = saved


class Forgetful(Purse):
    def load(self, saved):
        self.coins, self.last = saved[0], max(self.last, saved[1])


class Broken(Purse):
    def step(self, inputs):
        print("stepping")
        self.coins += 1 // (5 not in inputs)


def test_a_class_is_held_to_its_twins(tmp_path):
    assert "twins: repeat, reload, rollback" in str(twinstep.check(Purse, cases=100, out=tmp_path))
    finding = twinstep.check(Forgetful, cases=100, out=tmp_path).findings[0]
    assert (finding.twin, finding.case["rollbacks"]) == ("rollback", [{"tick": 0, "ticks": [[8]]}])


@pytest.mark.parametrize("is_program", [False, True])
def test_an_exception_is_shrunk_and_printing_does_no_harm(is_program, tmp_path):
    script = f"import twinstep\n{getsource(Purse)}\n{getsource(Broken)}\nBroken.serve()"
    engine = [sys.executable, "-c", script] if is_program else Broken
    finding = twinstep.check(engine, cases=100, fail_fast=True, out=tmp_path).findings[0]
    assert "ZeroDivisionError" in finding.summary and finding.case["ticks"] == [[5]]


def test_a_save_needs_a_load(tmp_path):
    class Half(twinstep.Simulation):
        __init__, step, state, save = Purse.__init__, Purse.step, Purse.state, Purse.save

    assert "both `save` and `load`" in str(twinstep.check(Half, out=tmp_path))


def test_another_engines_whole_battle(tmp_path):
    # Game 16 meets the second fault below, which takes over a minute to shrink.
    result = twinstep.check(ROYALE, cases=16, out=tmp_path)
    assert result.agreed and "twins: repeat, reload, rollback" in str(result)


@pytest.mark.parametrize(
    ("card", "place", "idle", "error"),
    [
        (140, [1, 18003], 0, "snapshot entity tables are inconsistent"),
        (138, [57901, 457270], 47, "PrincessTower not in catalogue"),
    ],
)
def test_another_engine_cannot_load_some_of_its_own_saves(card, place, idle, error, tmp_path):
    side, deck = int(idle > 0), [0, card, 0, 0, 0]
    setup = {"seed": 0, "decks": [[], deck] if side else [deck, []]}
    ticks = [[[side, 1, *place]]] + [[]] * idle
    game = {"kind": "simulation", "setup": setup, "ticks": ticks, "twin": "reload"}
    (tmp_path / "game.json").write_text(json.dumps(game | {"reloads": [len(ticks)]}))
    line = ["explain", tmp_path / "game.json", "--engine", shlex.join(ROYALE)]
    done = subprocess.run([sys.executable, "-m", "twinstep", *line], capture_output=True, text=True)
    assert done.returncode == 1 and error in done.stdout

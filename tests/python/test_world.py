import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import twinstep
from twinstep import InputError, World

KNIGHT = {"side": 0, "pos": (3499, 8500), "radius": 500, "speed": 60, "mass": 6, "range": 1200}


def walking():
    world = World(towers=True)
    world.add_unit(10, **KNIGHT, targets=[4])
    return world


def test_a_knight_takes_the_first_step_of_the_manual():
    world = walking()
    world.step()
    unit = world.unit(10)
    assert (unit.pos, unit.mode, unit.target, world.ticks) == ((3481, 8556), "walking", 4, 1)
    assert world.units() == [unit]
    assert [it.pos for it in world.buildings()] == [it.pos for it in twinstep.TOWERS]
    assert (world.remove(10), world.remove(10), world.unit(10)) == (True, False, None)


@pytest.mark.parametrize(
    "duplicate",
    [
        World.copy,
        copy.copy,
        copy.deepcopy,
        lambda world: pickle.loads(pickle.dumps(world)),
        lambda world: World.from_json("\ufeff" + world.to_json() + "\r\n"),
    ],
)
def test_a_copy_plays_on_alike_and_alone(duplicate):
    world = walking()
    world.step(30)
    world.buff(10, percent=130, ticks=20)
    twin = duplicate(world)
    world.step(40)
    assert (type(twin), twin.ticks) == (World, 30)
    twin.step(40)
    assert twin.units() == world.units()


def test_pickles_of_the_stored_worlds_open():
    stored = Path(__file__).parents[2] / "engine/tests/lanes/worlds-of-format-1.jsonl"
    lines = stored.read_text().splitlines()
    assert lines
    for line in lines:
        # What a world pickles as, in protocol 0: `getattr(World, "from_json")(line)`.
        old = f"cbuiltins\ngetattr\n(ctwinstep\nWorld\nVfrom_json\ntR(V{line}\ntR."
        assert pickle.loads(old.encode()).units() == World.from_json(line).units() != []


def test_the_board_and_the_rules_are_read_back():
    world = World(["..=", "~~."], water="wall", frame="seat")
    assert world.board == ["..=", "~~."]
    assert world.rules == twinstep.Rules(water="wall", frame="seat")
    assert World(boxes="friendly", goal_avoids_boxes=False).rules[1:3] == ("friendly", False)


def test_numpy_numbers_are_integers():
    world = World()
    world.add_unit(np.int64(1), **KNIGHT | {"pos": np.array([3499, 8500]), "speed": np.uint8(60)})
    assert world.unit(1).pos == (3499, 8500)


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("radius", 0, "from 1 to 5000"),
        ("radius", 500.0, "integer"),
        ("radius", 2**40, "far outside"),
        ("radius", 10**5000, "far outside"),
        ("side", 2, "from 0 to 1"),
        ("pos", (18_000, 0), "from 0 to 17999"),
        ("pos", (1, 2, 3), "an x and a y"),
        ("pos", 5, "an x and a y"),
        ("mover", "swimmer", "walker, jumper"),
        ("targets", [2**32], "4294967295"),
        ("targets", 4, "a list of ids"),
        ("tunnel_to", (5, 5), "together"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_refusal_names_the_field_and_changes_nothing(field, value, words):
    world = walking()
    before = world.to_json()
    with pytest.raises(InputError, match=words) as refusal:
        world.add_unit(11, **KNIGHT | {field: value})
    assert refusal.value.field == field and field in str(refusal.value)
    assert world.to_json() == before


@pytest.mark.parametrize(
    ("field", "call"),
    [
        ("id", lambda: walking().add_unit(10, **KNIGHT)),
        ("id", lambda: walking().remove(-1)),
        ("origin", lambda: walking().knock_back(10, origin=(-1, 0), distance=5)),
        ("percent", lambda: walking().buff(10, percent=1001, ticks=1)),
        ("tunnel_speed", lambda: World().add_unit(1, **KNIGHT, tunnel_to=(5, 5), tunnel_speed=0)),
        ("ticks", lambda: walking().step(-1)),
        ("reach", lambda: walking().route((5, 5), (9, 9), reach=-1)),
        ("board", lambda: World([".", ".."])),
        ("board", lambda: World(["x"])),
        ("board", lambda: World("...")),
        ("water", lambda: World(water="wet")),
        ("text", lambda: World.from_json("{}")),
    ],
)
def test_every_method_names_what_it_refuses(field, call):
    with pytest.raises(InputError) as refusal:
        call()
    assert refusal.value.field == pickle.loads(pickle.dumps(refusal.value)).field == field

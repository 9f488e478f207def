"""The bindings are an engine, and the gate holds them to the reference."""

import pickle
from collections import defaultdict

import numpy as np
import pytest

import twinstep
from twinstep import Batch, World

METHODS = {
    "unit": "add_unit",
    "building": "add_building",
    "remove": "remove",
    "targets": "set_targets",
    "buff": "buff",
    "charge": "set_charged",
    "knockback": "knock_back",
}
RENAMED = {"from": "origin", "on": "charged"}


def empty_world(case, **options):
    return World(case.get("board", "standard"), **case.get("rules", {}), **options)


def calls_by_tick(case):
    calls = defaultdict(list)
    for event in case.get("script", []):
        fields = {RENAMED.get(name, name): value for name, value in event.items()}
        if tunnel := fields.pop("tunnel", None):
            fields |= {"tunnel_to": tunnel["to"], "tunnel_speed": tunnel["speed"]}
        calls[fields.pop("tick")].append((METHODS[fields.pop("event")], fields))
    return calls


def frame(world):
    return [unit._asdict() for unit in world.units()]


def world_battle(case):
    world, calls, frames = empty_world(case), calls_by_tick(case), []
    reloads = set(case.get("reloads", []))
    for tick in range(case["ticks"]):
        if tick in reloads:
            world = pickle.loads(pickle.dumps(world))
        for method, fields in calls[tick]:
            getattr(world, method)(**fields)
        world.step()
        frames.append(frame(world))
    return {"frames": frames}


def recorded_battle(case):
    """The outcome of the case that a world makes of its episode."""
    world, calls = empty_world(case, record=True), calls_by_tick(case)
    for tick in range(case["ticks"]):
        for method, fields in calls[tick]:
            getattr(world, method)(**fields)
        world.step()
    return twinstep.run(world.case())


def world_route(case):
    world, mover = empty_world(case), case.get("mover", "walker")
    for id, building in enumerate(case.get("buildings", [])):
        world.add_building(id, **building)
    route = world.route(
        case["start"],
        case["target"],
        reach=case["reach"],
        side=case.get("side", 0),
        mover="walker" if mover == "tunneller" else mover,
        tunnels=mover == "tunneller",
        target_flies=case.get("target_flies", False),
    )
    return route._asdict()


def frame_from_arrays(batch, index):
    """Only the node lists come from a copy of the world. The arrays must agree on their ends."""
    units, count = batch[index].units(), batch.mask[index].sum()
    assert batch.mask[index, :count].all()
    assert (batch.ids[index, count:] == -1).all() and not batch.pos[index, count:].any()
    columns = ["ids", "side", "mode", "target", "pos", "facing", "offset", "segment"]
    rows = zip(*(getattr(batch, name)[index, :count].tolist() for name in columns), strict=True)
    ends = zip(batch.goal[index].tolist(), batch.waypoint[index].tolist(), strict=True)
    made = []
    for unit, row, (goal, waypoint) in zip(units, rows, ends, strict=False):
        id, side, mode, target, pos, facing, offset, segment = row
        assert (side, target) == (unit.side, -1 if unit.target is None else unit.target)
        centres = [[500 * line + 250 for line in node] for node in unit.nodes] or [pos]
        assert (goal, waypoint) == (centres[0], centres[-1])
        made.append(
            {"id": id, "mode": twinstep.MODES[mode], "pos": pos, "facing": facing}
            | {"offset": offset, "segment": segment, "nodes": unit.nodes}
        )
    return made


def batch_battle(case):
    """Worlds 0 and 2 get the events and are swapped each tick. World 1 must stay empty."""
    spawns = sum(event["event"] == "unit" for event in case.get("script", []))
    batch = Batch(3, empty_world(case), max_units=max(spawns, 1), threads=2)
    calls, frames = calls_by_tick(case), []
    for tick in range(case["ticks"]):
        for method, fields in calls[tick]:
            twice = {name: np.array([value, value]) for name, value in fields.items()}
            getattr(batch, method)([0, 2], **twice)
        batch.step()
        batch.copy_worlds([0, 2], [2, 0])
        frames.append(frame_from_arrays(batch, 0))
    assert not batch.mask[1].any()
    return {"frames": frames}


@pytest.mark.parametrize(
    ("engine", "kind", "cases"),
    [
        (world_route, "route", 1500),
        (world_battle, "battle", 200),
        (world_battle, "reloaded-battle", 60),
        (batch_battle, "battle", 80),
        (recorded_battle, "battle", 200),
    ],
)
def test_the_bindings_agree_with_the_reference(engine, kind, cases):
    result = twinstep.check(engine, kinds=[kind], cases=cases, timeout=60)
    result.assert_agreed()
    assert result.compared >= cases


@pytest.mark.parametrize(("engine", "owner"), [(world_battle, World), (batch_battle, Batch)])
def test_a_binding_that_loses_an_event_is_caught(engine, owner, monkeypatch):
    monkeypatch.setattr(owner, "knock_back", lambda *args, **fields: None)
    result = twinstep.check(engine, kinds=["battle"], cases=60, fail_fast=True, shrink_budget=2)
    assert "knockback" in {event["event"] for event in result.findings[0].case["script"]}

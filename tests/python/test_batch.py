import copy
import gc
import multiprocessing
import pickle
import sys
import threading
import tracemalloc

import numpy as np
import pytest

from twinstep import Batch, InputError, World

KNIGHT = {"side": 0, "radius": 500, "speed": 60, "targets": [4]}


def spread(worlds, **options):
    """Each world has a Knight at an x of its own."""
    batch = Batch(worlds, **options)
    pos = np.stack([1000 + 10 * np.arange(worlds), np.full(worlds, 9000)], axis=1)
    batch.add_unit(None, 10, pos=pos, **KNIGHT)
    return batch


def saves(batch):
    return [world.to_json() for world in batch]


@pytest.mark.parametrize("threads", [1, 3])
def test_each_world_plays_as_it_would_alone(threads):
    batch = spread(500, threads=threads)
    worlds = list(batch)
    batch.step(40)
    for world in worlds:
        world.step(40)
    assert batch.pos[:, 0].tolist() == [list(world.unit(10).pos) for world in worlds]
    assert (batch.ticks == 40).all()


def test_arguments_broadcast_over_worlds_and_units():
    batch = Batch(3, max_units=4)
    pos = np.array([[1000, 9000], [5000, 9000]])
    movers, targets = ["flyer", "walker"], [[4, 3], [-1, 5]]
    worlds = np.array([[0], [2]])
    batch.add_unit(worlds, [10, 11], side=0, pos=pos, radius=500, speed=60, mover=movers)
    batch.set_targets(worlds, [10, 11], targets)
    batch.step()
    assert batch.ids.tolist() == [[10, 11, -1, -1], [-1] * 4, [10, 11, -1, -1]]
    assert batch.target[2, :2].tolist() == [4, 5]
    assert [len(unit.nodes) == 1 for unit in batch[2].units()] == [True, False]
    batch.remove(np.array([True, False, False]), 10)
    batch.remove([], [])
    assert batch.ids[:, 0].tolist() == [11, -1, 10]
    assert batch.mask.sum(axis=1).tolist() == [1, 0, 2]


def test_worlds_are_reset_copied_and_set():
    batch = spread(4)
    batch.step(5)
    before, pos = saves(batch), batch.pos.copy()
    batch.copy_worlds([1, 2, 0], [0, 1, 2])
    assert saves(batch) == [before[1], before[2], before[0], before[3]]
    assert (batch.pos == pos[[1, 2, 0, 3]]).all()
    batch.copy_worlds(3, None)
    assert saves(batch) == [before[3]] * 4
    batch.reset(slice(2))
    assert (batch.ticks.tolist(), batch.mask[:, 0].tolist()) == ([0, 0, 5, 5], [0, 0, 1, 1])
    batch[0] = World.from_json(before[1])
    assert (batch.pos[0] == pos[1]).all()


@pytest.mark.parametrize("duplicate", [copy.copy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_is_independent(duplicate):
    batch = spread(3)
    pos = batch.pos.copy()
    twin = duplicate(batch)
    twin.step(3)
    assert (batch.pos == pos).all()
    batch.step(3)
    assert saves(twin) == saves(batch)


def test_arrays_are_updated_in_place_and_outlive_their_batch():
    batch = spread(8)
    pos = batch.pos
    assert (pos.shape, pos.dtype, batch.mask.dtype) == ((8, 64, 2), np.int32, np.bool_)
    with pytest.raises(ValueError, match="read-only"):
        pos[0] = 0
    batch.step(3)
    expected = batch[7].unit(10).pos
    del batch
    gc.collect()
    assert tuple(pos[7, 0]) == expected


def test_a_step_makes_no_array():
    batch = spread(1024)
    _ = batch.pos, batch.mask
    tracemalloc.start()
    for _ in range(20):
        batch.step()
        _ = batch.pos, batch.mask
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1024


def test_other_threads_run_during_a_step():
    batch, go, seen = spread(1000, max_units=1), threading.Lock(), []
    ticks = batch.ticks
    go.acquire()
    watcher = threading.Thread(target=lambda: go.acquire() and seen.append(int(ticks[-1])))
    watcher.start()
    # Python then never takes the GIL away, so the watcher runs only if the step lets go of it.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        go.release()
        batch.step(5000)
        during = list(seen)
    finally:
        sys.setswitchinterval(interval)
    watcher.join()
    assert during and during[0] < 5000


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")
def test_a_forked_process_can_step():
    batch = spread(8)
    batch.step()
    child = multiprocessing.get_context("fork").Process(target=batch.step, daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0


@pytest.mark.parametrize(
    ("field", "words", "worlds", "fields"),
    [
        ("radius", "row 2: radius is 0", None, {"radius": [500, 500, 0]}),
        ("radius", "integers", None, {"radius": 500.0}),
        ("radius", r"\(2,\) events", None, {"radius": [1, 2]}),
        ("pos", "an x and a y", None, {"pos": [1, 2, 3]}),
        ("id", "row 1: id 10 is already", None, {"id": [11, 10, 11]}),
        ("id", "row 1: id 11 is already", [1, 1], {}),
        ("id", "4294967295", None, {"id": np.uint64(2**64 - 1)}),
        ("max_units", "3 units", [0, 0], {"id": [11, 12]}),
        ("mover", "walker", None, {"mover": ["flyer", "flyer", "swimmer"]}),
        ("id", "id is -1", None, {"id": -1}),
        ("worlds", "out of bounds", [0, 3], {}),
        ("worlds", "out of bounds", np.array([0, -4]), {}),
    ],
)
def test_one_refused_event_stops_them_all(field, words, worlds, fields):
    batch = spread(3, max_units=2)
    before = saves(batch)
    with pytest.raises(InputError, match=words) as refusal:
        batch.add_unit(worlds, **{"id": 11, "pos": (500, 500), **KNIGHT, **fields})
    assert refusal.value.field == field
    assert saves(batch) == before


@pytest.mark.parametrize(
    ("field", "call"),
    [
        ("worlds", lambda: Batch(0)),
        ("worlds", lambda: Batch(10**9)),
        ("max_units", lambda: Batch(10**6, max_units=10_000)),
        ("threads", lambda: Batch(1, threads=0)),
        ("start", lambda: Batch(1, "standard")),
        ("max_buildings", lambda: Batch(1, max_buildings=5)),
        ("max_buildings", lambda: Batch(1).building_pos),
        ("ticks", lambda: Batch(1).step(0.5)),
        ("worlds", lambda: Batch(1).step(worlds=np.array([1]))),
        ("to", lambda: Batch(1).copy_worlds(0, np.array([1]))),
        ("id", lambda: Batch(1).remove(np.zeros((10**5, 1), np.int64), np.arange(10**5))),
        ("world", lambda: Batch(1).__setitem__(0, World(water="wall"))),
        ("distance", lambda: Batch(2).knock_back(None, 1, origin=(5, 5), distance=[5, 0])),
    ],
)
def test_a_refusal_names_the_field(field, call):
    with pytest.raises(InputError) as refusal:
        call()
    assert refusal.value.field == field


def crowded(worlds, **options):
    """World `w` has `w % 5` Knights."""
    batch = Batch(worlds, max_units=6, **options)
    world, number = np.nonzero(np.arange(worlds)[:, None] % 5 > np.arange(4))
    batch.add_unit(world, 10 + number, pos=np.stack([1000 + world, 9000 + number], 1), **KNIGHT)
    return batch


def random_calls(dice, shape):
    return {
        "set_targets": {"targets": dice.integers(-1, 14, (*shape, 3))},
        "buff": {"percent": dice.integers(-99, 200, shape), "ticks": dice.integers(1, 30, shape)},
        "set_charged": {"charged": dice.random(shape) < 0.5},
        "knock_back": {
            "origin": dice.integers(0, 18_000, (*shape, 2)),
            "distance": dice.integers(1, 900, shape),
        },
        "remove": {},
    }


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("shape", [(900, 6), (5400,), (6, 900), (30, 30, 6)])
def test_a_large_call_does_what_its_events_do_one_by_one(threads, shape):
    dice, batch = np.random.default_rng(1), crowded(900, threads=threads)
    alone, shown = list(batch), batch.ids
    chosen = {(900, 6): batch.rows, (6, 900): np.arange(900)}.get(shape)
    chosen = dice.integers(-900, 900, (*shape[:2], 1)[: len(shape)]) if chosen is None else chosen
    worlds = np.broadcast_to(chosen, shape)
    for method, fields in random_calls(dice, shape).items():
        ids = dice.choice([-1, 4, 10, 11, 12, 99], shape)
        getattr(batch, method)(chosen, ids, **fields)
        for at in zip(*np.nonzero(ids != -1), strict=True):
            one = {name: values[at].tolist() for name, values in fields.items()}
            getattr(alone[worlds[at]], method)(ids[at], **one)
        assert saves(batch) == [world.to_json() for world in alone]
    assert shown[batch.mask].tolist() == [unit.id for world in alone for unit in world.units()]


@pytest.mark.parametrize(
    ("method", "field", "value", "words"),
    [
        ("set_targets", "targets", -2, "from 0 to 4294967295"),
        ("set_targets", "targets", 2**32, "from 0 to 4294967295"),
        ("buff", "percent", 1001, "from -1000 to 1000"),
        ("buff", "ticks", 0, "from 1 to 100000"),
        ("set_charged", "charged", 2, "from 0 to 1"),
        ("knock_back", "origin", 32_000, "from 0 to 31999"),
        ("remove", "id", -2, "from 0 to 4294967295"),
    ],
)
def test_one_bad_value_stops_a_large_call_unless_it_is_padding(method, field, value, words):
    batch = crowded(900, threads=2)
    fields = {"id": batch.ids} | random_calls(np.random.default_rng(1), (900, 6))[method]
    fields = {name: values.astype(np.int64) for name, values in fields.items()}
    fields[field].reshape(900, 6, -1)[899, 1, -1] = value
    before = saves(batch)
    with pytest.raises(InputError, match=f"row 5395: {field} is {value}.*{words}") as refusal:
        getattr(batch, method)(batch.rows, **fields)
    assert (refusal.value.field, saves(batch)) == (field, before)
    fields["id"][899, 1] = -1
    getattr(batch, method)(batch.rows, **fields)
    assert saves(batch) != before


@pytest.mark.parametrize("worlds", [[1, 3, 3], np.array([-1, 1]), np.arange(4) % 2 == 1])
def test_a_subset_is_stepped(worlds):
    batch, whole = spread(4), spread(4)
    before, pos = saves(batch), batch.pos
    batch.step(7, worlds=worlds)
    batch.step(worlds=[])
    whole.step(7)
    assert batch.ticks.tolist() == [0, 7, 0, 7]
    assert (saves(batch)[::2], saves(batch)[1::2]) == (before[::2], saves(whole)[1::2])
    assert (pos[1::2] == whole.pos[1::2]).all()


def test_sizes_speeds_and_buffs_are_shown():
    batch = spread(1, max_units=2)
    haste, slow = batch.haste[0], batch.slow[0]
    assert (batch.radius.tolist(), batch.speed.tolist()) == ([[500, 0]], [[60, 0]])
    batch.buff(0, 10, percent=[130, 150, -35, -100], ticks=[9, 2, 5, 1])
    assert (haste.tolist(), slow.tolist()) == ([[150, 2], [0, 0]], [[-100, 1], [0, 0]])
    batch.step(2)
    assert (haste[0].tolist(), slow[0].tolist()) == ([130, 7], [-35, 3])
    batch.step(7)
    assert not haste.any() and not slow.any()


@pytest.mark.parametrize(
    ("keep_slots", "ids"), [(False, [0, 2, 3, 4, 5, 20, -1]), (True, [0, 20, 2, 3, 4, 5, -1])]
)
def test_buildings_are_shown_and_limited(keep_slots, ids):
    batch = Batch(2, max_buildings=7, keep_slots=keep_slots)
    arrays = batch.building_ids, batch.building_side, batch.building_pos, batch.building_radius
    batch.remove(1, 1)
    batch.add_building(1, 20, side=1, pos=(9000, 20_000), radius=600)
    assert batch.building_ids.tolist() == [[0, 1, 2, 3, 4, 5, -1], ids]
    rows = zip(*(it[1][batch.building_mask[1]].tolist() for it in arrays), strict=True)
    assert sorted(rows) == [(it.id, it.side, [*it.pos], it.radius) for it in batch[1].buildings()]
    with pytest.raises(InputError, match="max_buildings is 7, but a world would have 8"):
        batch.add_building(0, [21, 22], side=0, pos=(500, 500), radius=600)


def test_a_unit_keeps_its_slot_while_it_lives():
    dice, batch = np.random.default_rng(1), Batch(8, max_units=5, keep_slots=True)
    expected = np.full((8, 5), -1)
    for id in range(10, 130):
        dead = dice.random((8, 5)) < 0.2
        batch.remove(batch.rows, np.where(dead, batch.ids, -1))
        expected[dead] = -1
        worlds = np.flatnonzero((expected == -1).any(axis=1))
        batch.add_unit(worlds, id, pos=(100 * id, 9000), **KNIGHT)
        expected[worlds, expected[worlds].argmin(axis=1)] = id
        batch.step()
        sources = dice.permutation(8)
        batch.copy_worlds(sources, None)
        expected = expected[sources]
        if id % 20 == 0:
            batch = pickle.loads(pickle.dumps(batch))
        assert (batch.ids == expected).all() and (batch.mask == (expected != -1)).all()
        for world, ids, pos in zip(batch, expected, batch.pos.tolist(), strict=True):
            assert pos == [[0, 0] if it == -1 else list(world.unit(it).pos) for it in ids]
    batch.reset()
    assert not batch.mask.any() and not batch.pos.any()


def test_a_batch_pickled_with_only_its_worlds_opens():
    batch, worlds = Batch.__new__(Batch), list(spread(2))
    batch.__setstate__((World(towers=True), 3, None, worlds))
    assert batch.ids.tolist() == [[10, -1, -1]] * 2


@pytest.mark.parametrize(("side", "away", "edge"), [(0, 1, (0, 0)), (1, -1, (18_000, 32_000))])
def test_a_position_on_the_edge_is_taken_back(side, away, edge):
    batch, start = Batch(1, World(frame="seat")), np.array(edge) + 300 * away
    batch.add_unit(0, 10, side=side, pos=start, radius=500, speed=60)
    batch.knock_back(0, 10, origin=start + away, distance=3000)
    batch.step(6)
    world, pos = batch[0], batch.pos[0, 0].copy()
    assert world.unit(10).pos == tuple(pos) == edge
    for events, worlds in (world, ()), (batch, (0,)):
        for owner in 0, 1:
            body = {"side": owner, "pos": pos, "radius": 500}
            events.add_unit(*worlds, 20 + owner, **body, speed=60, targets=[10])
            events.add_unit(*worlds, 30 + owner, **body, speed=60, tunnel_to=pos, tunnel_speed=9)
            events.add_building(*worlds, 40 + owner, **body)
            events.knock_back(*worlds, 20 + owner, origin=pos, distance=500)
        events.step(30)
    assert pickle.loads(pickle.dumps(world)).units() == batch[0].units()
    assert len(world.units()) == 5
    assert all(world.route(pos, pos, reach=2000, side=owner).goal for owner in (0, 1))


@pytest.mark.parametrize("threads", [1, 3])
def test_calls_take_effect_in_their_order_whatever_comes_between(threads):
    dice, batch = np.random.default_rng(1), crowded(40, threads=threads)
    alone = list(batch)
    for turn in range(400):
        calls = random_calls(dice, (40,))
        method, world = dice.choice([*calls][:4]), dice.integers(40)
        given = {name: values.copy() for name, values in calls[method].items()}
        getattr(batch, method)(None, 10, **given)
        for values in given.values():
            values.fill(1)
        for index, it in enumerate(alone):
            getattr(it, method)(10, **{name: v[index] for name, v in calls[method].items()})
        match dice.integers(20):
            case 0 | 1:
                batch.step(2, worlds=slice(world))
                for it in alone[:world]:
                    it.step(2)
            case 2:
                batch.copy_worlds(4, world)
                alone[world] = alone[4].copy()
            case 3:
                batch[world] = alone[world] = alone[3].copy()
            case 4:
                for events, worlds in (batch, (world,)), (alone[world], ()):
                    events.remove(*worlds, 10)
                    events.add_unit(*worlds, 10, pos=(5000, 9000), **KNIGHT)
            case 5:
                assert batch[world].to_json() == alone[world].to_json()
        if turn % 50 == 49:
            assert saves(batch) == [it.to_json() for it in alone]


def test_an_array_that_is_first_read_late_shows_earlier_events():
    batch = spread(1)
    batch.buff(0, 10, percent=130, ticks=9)
    assert batch.haste[0, 0].tolist() == [130, 9]


def test_worlds_are_never_taken_for_slots():
    batch = Batch(4, max_units=4)
    batch.add_unit(None, 10, side=0, pos=(3499, 8500), radius=500, speed=60)
    with pytest.raises(InputError, match="must be `rows`"):
        batch.remove(None, batch.ids)
    batch.step(worlds=())
    batch.step(worlds=(1, 2))
    batch.step(worlds=np.frombuffer(bytes(9), np.int64, 1, 1))
    batch.remove(3, np.frombuffer(bytes([0, 10, *[0] * 7]), np.int64, 1, 1))
    assert (batch.ticks.tolist(), batch.mask.sum()) == ([1, 1, 1, 0], 3)

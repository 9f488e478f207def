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
        ("worlds", "out of bounds", [0, 3], {}),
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
        ("world", lambda: Batch(1).__setitem__(0, World(water="wall"))),
        ("distance", lambda: Batch(2).knock_back(None, 1, origin=(5, 5), distance=[5, 0])),
    ],
)
def test_a_refusal_names_the_field(field, call):
    with pytest.raises(InputError) as refusal:
        call()
    assert refusal.value.field == field

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import twinstep
from twinstep import Batch, InputError, World

KNIGHT = {"side": 0, "pos": (3499, 8500), "radius": 500, "speed": 60}


def recording(**options):
    world = World(towers=True, record=True, **options)
    world.add_unit(10, **KNIGHT, targets=[4])
    return world


def frame(world):
    units = [unit._asdict() for unit in world.units()]
    return json.loads(
        json.dumps([{k: it[k] for k in it.keys() - {"side", "target"}} for it in units])
    )


@pytest.mark.parametrize("frame_rule", ["absolute", "seat"])
def test_a_saved_episode_plays_as_it_did(frame_rule):
    """The episodes start in mid-battle, and are stepped apart, reset, copied and pickled."""
    dice, start, opening = np.random.default_rng(1), recording(frame=frame_rule), []
    for _ in range(5):
        start.step()
        opening.append(frame(start))
    batch, frames = Batch(4, start, keep_slots=True), [list(opening) for _ in range(4)]
    for tick in range(120):
        pos, shape = dice.integers(3000, 15_000, (4, 2)), batch.ids.shape
        if tick % 4 == 0:
            batch.add_unit(None, 100 + tick, **KNIGHT | {"pos": pos, "side": tick // 4 % 2})
        some = np.where(dice.random((4, *shape)) < 0.02, batch.ids, -1)
        batch.set_targets(batch.rows, batch.ids, (batch.ids[..., None] + tick // 30) % 6)
        batch.buff(batch.rows, some[0], percent=dice.integers(-100, 200, shape), ticks=9)
        batch.set_charged(batch.rows, some[1], dice.random(shape) < 0.7)
        batch.knock_back(batch.rows, some[2], origin=pos[:, None], distance=800)
        batch.remove(batch.rows, some[3])
        stepped = np.flatnonzero(dice.random(4) < 0.8)
        batch.step(worlds=stepped)
        for index in stepped:
            frames[index].append(frame(batch[index]))
        if tick == 40:
            batch.reset(0)
            batch.copy_worlds(1, 2)
            frames[0], frames[2] = list(opening), list(frames[1])
        if tick == 70:
            batch = pickle.loads(pickle.dumps(batch))
    for index, world in enumerate(batch):
        world.save_case(f"episodes/{index}.json")
        case = json.loads(Path(f"episodes/{index}.json").read_text())
        assert case == world.case()
        assert twinstep.run(case, reference=True)["frames"] == frames[index]
    result = twinstep.replay("episodes")
    result.assert_agreed()
    assert result.compared >= 4


def test_view_opens_a_saved_episode():
    world = recording()
    world.step(20)
    world.save_case("episode.json")
    subprocess.run([sys.executable, "-m", "twinstep", "view", "episode.json"], check=True)
    assert list(Path().rglob("*.html"))


def test_events_that_change_nothing_take_no_room():
    batch = Batch(1, recording())
    batch.set_targets(0, np.full(200_000, 10), [4])
    batch.set_charged(0, np.full(200_000, 10))
    batch.remove(0, np.full(200_000, 99))
    assert [event["event"] for event in batch[0].case()["script"][6:]] == ["unit", "charge"]


def buffed(times):
    batch = Batch(1, recording())
    batch.buff(0, np.full(times, 10), percent=130, ticks=1)
    return batch[0]


def test_the_most_events_fit():
    assert len(buffed(100_000 - 7).case()["script"]) == 100_000


def after(world, *calls):
    for call in calls:
        call(world)
    return world


@pytest.mark.parametrize(
    ("words", "make"),
    [
        ("record=True", World),
        ("record=True", lambda: World.from_json(recording().to_json())),
        ("over 100000 events", lambda: buffed(100_000 - 6)),
        ("over 100000 events", lambda: pickle.loads(pickle.dumps(buffed(200_000)))),
        ("ticks.*100000", lambda: after(recording(), lambda it: it.step(100_001))),
        (
            "10 is spawned again",
            lambda: after(
                recording(), lambda it: it.remove(10), lambda it: it.add_unit(10, **KNIGHT)
            ),
        ),
        (
            "off the board",
            lambda: after(
                recording(frame="seat"),
                lambda it: it.knock_back(10, origin=(18_000, 5), distance=5),
            ),
        ),
    ],
)
def test_an_episode_that_no_case_holds_is_refused(words, make):
    with pytest.raises(InputError, match=f"cannot be a case: .*{words}"):
        make().save_case("episode.json")
    assert not list(Path().iterdir())


def test_a_refused_event_is_not_recorded():
    world = recording()
    with pytest.raises(InputError):
        world.buff(10, percent=130, ticks=0)
    assert world.case() == recording().case()


def test_a_failed_write_leaves_the_old_file(monkeypatch):
    def full(_):
        raise OSError("the disk is full")

    Path("episode.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="full"):
        recording().save_case("episode.json")
    assert [(it.name, it.read_text()) for it in Path().iterdir()] == [("episode.json", "old")]

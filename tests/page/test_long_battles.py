"""A long battle is on its page whole, or the page says what it leaves out."""

import json

import pytest
from playwright.sync_api import expect
from support import BATTLE, twinstep


def crowd(units, ticks):
    """Units that go from tower to tower, and come and go."""
    towers = [
        {"tick": 0, "event": "building", "id": id, "side": id, "pos": pos, "radius": 1000}
        for id, pos in enumerate([[3500, 6500], [14500, 25500]])
    ]
    script = []
    for id in range(2, 2 + units):
        pos = [500 + 410 * (id % 40), 9000 + 330 * (id % 17)]
        unit = {"side": id % 2, "pos": pos, "radius": 400, "speed": 45 + id % 4 * 15}
        script.append({"tick": id, "event": "unit", "id": id} | unit)
        for turn, tick in enumerate(range(id, ticks, 500)):
            script.append({"tick": tick, "event": "targets", "id": id, "targets": [turn % 2]})
        if id % 5 == 0:
            script.append({"tick": ticks * id // (units + 3), "event": "remove", "id": id})
    return {"kind": "battle", "ticks": ticks, "script": towers + script}


def shown(page, column):
    """Every value of one side, from both tables."""
    cells = page.locator(f"tbody tr td:nth-of-type({column})")
    return sorted(cells.all_text_contents())


def as_cells(frame):
    values = (value for unit in frame for value in unit.values())
    return sorted(it if isinstance(it, str) else json.dumps(it) for it in values)


def test_2000_ticks_of_40_units_are_whole_on_both_sides(view, tmp_path):
    canary = ["--canary", "water-wall"]
    page = view(crowd(40, 2000), *canary)
    expect(page.locator("#tick")).to_contain_text("of 1999", timeout=60_000)
    expect(page.locator("#notices")).to_be_hidden()
    assert (tmp_path / "case.html").stat().st_size < 3_200_000
    assert '"patches":"' in (tmp_path / "case.html").read_text(), "it is large enough to be packed"
    for column, flags in [(1, []), (2, canary)]:
        frames = json.loads(twinstep("run", str(tmp_path / "case.json"), *flags))["frames"]
        for tick in [700, 1999]:
            page.locator("#slider").fill(str(tick))
            # The page abridges a long node list.
            for unit in frames[tick]:
                del unit["nodes"]
            cells = shown(page, column)
            assert len(cells) == 7 * len(frames[tick]) > 0
            for value in as_cells(frames[tick]):
                cells.remove(value)


def test_a_cut_is_stated_and_is_the_same_for_both_sides(view):
    page = view(BATTLE, "--from", "20", "--ticks", "10")
    expect(page.locator("#notices")).to_contain_text("only ticks 20 to 29")
    page.keyboard.press("End")
    expect(page.locator("#tick")).to_have_text("tick 29 (the page has 20 to 29)")
    assert shown(page, 1) == shown(page, 2) != []


@pytest.mark.parametrize(
    ("flags", "words", "tick"),
    [(["--ticks", "4"], "only ticks 12 to 15", 15), (["--from", "30"], "is not among them", 30)],
)
def test_a_cut_keeps_the_first_difference_or_says_so(view, flags, words, tick):
    page = view(BATTLE, "--canary", "long-buff", *flags)
    expect(page.locator("#notices")).to_contain_text(words)
    expect(page.locator("#slider")).to_have_value(str(tick))

"""The page that `twinstep view` writes, used as a reader would use it. Run by `.ci/page`."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import (
    BATTLE,
    MARKUP,
    View,
    answering,
    generated,
    kinds,
    pixels,
    twinstep,
    with_numbers,
)


@pytest.mark.parametrize("kind", kinds())
def test_agreement_is_drawn_and_a_note_stays_text(view: View, kind: str) -> None:
    page = view(generated(kind)["case"] | {"note": MARKUP})
    expect(page.locator("#note")).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("#sign")).to_have_text("=")
    expect(page.locator("tr.differs")).to_have_count(0)
    expect(page.locator("#rows tr")).not_to_have_count(0)
    before = pixels(page)
    page.keyboard.press("+")
    assert pixels(page) != before


@pytest.mark.parametrize("kind", kinds())
@pytest.mark.parametrize("error", [1, 2**31, -(2**62)])
def test_wrong_and_wild_values_are_marked(
    view: View, tmp_path: Path, kind: str, error: int
) -> None:
    vector = generated(kind)
    outcome = with_numbers(vector["outcome"], lambda number: number + error)
    page = view(vector["case"], *answering(vector["case"], outcome, tmp_path, name=MARKUP[:40]))
    expect(page.locator("#sign")).to_have_text("≠")
    expect(page.locator("#engine")).to_contain_text("</script>")
    expect(page.locator("#explanation")).not_to_be_empty()
    row = page.locator("tr.differs").first
    ours, theirs = (cell.locator("mark").first.inner_text() for cell in row.locator("td").all())
    assert json.loads(theirs) == with_numbers(json.loads(ours), lambda number: number + error)
    for key in ["b", "a", "d", "End", "d", *["+"] * 30]:
        page.keyboard.press(key)


def test_a_tolerated_difference_is_not_marked(view: View, tmp_path: Path) -> None:
    """No built-in kind has a tolerance, so the page's data is edited to say so."""
    case = json.loads(twinstep("examples", "tower-crowd"))
    outcome = json.loads(twinstep("run", "example:tower-crowd"))
    for field in ["pos", "offset"]:
        outcome["units"][0][field] = with_numbers(outcome["units"][0][field], lambda it: it + 1)
    page = view(case, *answering(case, outcome, tmp_path))
    expect(page.locator("tr.differs th")).to_have_text(["pos", "offset"])
    html = tmp_path / "case.html"
    html.write_text(html.read_text().replace('"tolerated":[]', '"tolerated":["units[0].pos"]'))
    page.reload()
    expect(page.locator("tr.differs th")).to_have_text(["offset"])
    expect(page.locator("#differences mark")).to_have_count(2)


def test_it_opens_at_the_first_difference_and_keys_move_it(view: View) -> None:
    page = view(BATTLE, "--canary", "long-buff")
    slider = page.locator("#slider")
    expect(slider).to_have_value("15")
    expect(page.locator("tr.differs th")).to_have_text(["pos"])
    opening = pixels(page)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("tr.differs")).to_have_count(0)
    assert pixels(page) != opening
    for key, tick in [("Shift+ArrowRight", 24), ("End", 39), ("ArrowRight", 39), ("Home", 0)]:
        page.keyboard.press(key)
        expect(slider).to_have_value(str(tick))
    page.keyboard.press("f")
    assert pixels(page) == opening


def test_the_slider_and_play_move_the_tick(view: View) -> None:
    page = view(BATTLE)
    page.locator("#slider").fill("30")
    expect(page.locator("#tick")).to_have_text("tick 30 of 39")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#tick")).to_have_text("tick 31 of 39")
    page.keyboard.press("Space")
    expect(page.locator("#tick")).to_have_text("tick 39 of 39")


def test_pointer_and_keys_change_the_view(view: View) -> None:
    page = view(BATTLE, "--canary", "long-buff")
    seen = [pixels(page)]
    for key in "eb":
        page.keyboard.press(key)
        seen.append(pixels(page))
    page.mouse.move(300, 300)
    page.mouse.down()
    page.mouse.move(350, 320)
    page.mouse.up()
    seen.append(pixels(page))
    assert len(set(seen)) == len(seen)
    for key in "ed":
        page.keyboard.press(key)
    assert pixels(page) == seen[0]


def test_the_largest_board_is_drawn(view: View) -> None:
    board = ["=.~." * 256] * 1024
    case = {"kind": "route", "board": board, "start": [1, 1], "target": [9000, 511_999]}
    page = view(case | {"reach": 1000}, "--canary", "water-wall")
    opening = pixels(page)
    page.keyboard.press("b")
    assert pixels(page) != opening
    expect(page.locator("#legend")).to_contain_text("water")


def test_a_whole_trace_plays_with_its_misses_marked(view: View, tmp_path: Path) -> None:
    lines = twinstep("run", "example:bridge-battle", "--trace", "--canary", "no-hop").splitlines()
    trace = tmp_path / "match.jsonl"
    # The log has a gap, from tick 20 to tick 29.
    trace.write_text("\n".join(lines[:21] + lines[31:]))
    page = view(BATTLE)
    twinstep("view", str(trace), "--out", str(tmp_path / "case.html"))
    page.reload()
    expect(page.locator("#tick")).to_have_text("tick 98 of 419")
    expect(page.locator("#marks i")).to_have_count(3)
    expect(page.locator("tr.differs")).not_to_have_count(0)
    page.keyboard.press("Home")
    for _ in range(4):
        page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("#tick")).to_have_text("tick 41 of 419")
    expect(page.locator("tr.differs")).to_have_count(0)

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
    outcome_of,
    pixels,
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
def test_wrong_and_wild_values_are_marked(view: View, tmp_path: Path, kind: str) -> None:
    vector = generated(kind)
    for error in [1, 2**31, -(2**62)]:
        outcome = with_numbers(vector["outcome"], error.__add__)
        page = view(vector["case"], *answering(vector["case"], outcome, tmp_path, name=MARKUP[:40]))
        expect(page.locator("#sign")).to_have_text("≠")
        expect(page.locator("#engine")).to_contain_text("</script>")
        expect(page.locator("#explanation")).not_to_be_empty()
        cells = page.locator("tr.differs").first.locator("td mark:first-of-type")
        ours, theirs = map(json.loads, cells.all_text_contents())
        assert theirs == with_numbers(ours, error.__add__)
        # In one go, since the browser would put each key's picture on the screen.
        page.evaluate(
            """keys => keys.forEach((key) =>
              document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })))""",
            ["b", "a", "d", "End", "d", *["+"] * 30],
        )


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


def test_the_first_difference_comes_back_into_view(view: View) -> None:
    page = view(BATTLE, "--canary", "long-buff")
    opening = pixels(page)
    for key in ["ArrowLeft", *"jjjjjjjj"]:
        page.keyboard.press(key)
    expect(page.locator("#differences-heading")).to_have_text("Nothing differs in tick 14")
    expect(page.locator("#explanation-heading")).to_have_text("Explanation of tick 15")
    page.click("#to-first")
    assert pixels(page) == opening


def test_space_plays_after_a_click_and_presses_after_a_tab(view: View) -> None:
    page = view(BATTLE | {"ticks": 900})
    for control in ["#forward", "#to-board", "#legend label >> nth=0", "#values-heading"]:
        page.click(control)
        for label in ["Pause", "Play"]:
            page.keyboard.press("Space")
            expect(page.locator("#play")).to_have_text(label)
    page.keyboard.press("Home")
    page.focus("#back")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator("#tick")).to_have_text("tick 1 of 899")
    expect(page.locator("#play")).to_have_text("Play")


def test_a_long_list_opens_and_stays_open(view: View, tmp_path: Path) -> None:
    outcome = outcome_of(BATTLE, tmp_path)
    nodes = outcome["frames"][3][0]["nodes"]
    nodes[8][0] += 1
    page = view(BATTLE, *answering(BATTLE, outcome, tmp_path))
    row = page.locator("tr", has=page.locator("th", has_text="nodes"))
    expect(row.locator("td").first.locator("button")).to_have_text(
        ["… 6 alike", f"… {len(nodes) - 18} more"]
    )
    row.locator("button").first.click()
    assert json.loads(row.locator("td").last.inner_text()) == nodes
    page.keyboard.press("ArrowRight")
    assert json.loads(row.locator("td").last.inner_text()) == outcome["frames"][4][0]["nodes"]


def test_a_long_table_opens(view: View) -> None:
    units = [
        {"side": 0, "pos": [500 + 170 * at, 500 + 300 * at], "radius": 100} for at in range(99)
    ]
    page = view({"kind": "contact", "bodies": units})
    expect(page.locator("#rows")).not_to_contain_text("unit 98")
    page.locator("#rows button").dispatch_event("click")
    expect(page.locator("#rows")).to_contain_text("unit 98")

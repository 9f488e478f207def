"""The page of a log: its misses, its gaps and its address."""

import json
import re

import pytest
from playwright.sync_api import expect
from support import painted, twinstep, words

FAR = 900_000


def written(folder, header, ticks):
    log = folder / "match.jsonl"
    log.write_text("".join(f"{json.dumps(line)}\n" for line in [header, *ticks]))
    twinstep("view", str(log))
    return log.with_suffix(".html")


def shift(tick, unit, by):
    next(body for body in tick["bodies"] if body["id"] == unit)["pos"][0] += by


def trace():
    return map(json.loads, twinstep("run", "example:bridge-battle", "--trace").splitlines())


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Ticks 1 to 50, and ten more far later. Each stretch ends on its misses."""
    header, *ticks = trace()
    for tick, unit, by in [(50, 10, 1), (50, 12, 2), (70, 11, 3)]:
        shift(ticks[tick], unit, by)
    late = [tick | {"tick": tick["tick"] + FAR} for tick in ticks[60:71]]
    return written(tmp_path_factory.mktemp("log"), header, ticks[:51] + late)


def expect_miss(page, tick, unit, by):
    expect(page.locator("h1")).to_contain_text(f"tick {tick}, unit {unit}, pos: the reference has")
    said = page.locator("#explanation").inner_text()
    assert set(re.findall(r"unit (\d+)", said)) == {str(unit)}
    assert f"In tick {tick}," in said and "The reference's working" in said
    expect(page.locator("#differences th").first).to_contain_text(f"unit {unit} ")
    assert {str(unit), f"{unit} is off by (+{by}, 0)"} <= set(words(page))
    assert painted(page, "reference")


def test_next_and_previous_visit_each_miss_with_its_own_explanation(page, log):
    page.goto(log.as_uri())
    assert "engine" not in page.locator("body").inner_text()
    expect(page.locator(".engine-name")).to_have_text(["log"] * 3)
    expect_miss(page, 50, 10, 1)
    expect(page.locator("#previous-miss")).to_be_disabled()
    page.click("#next-miss")
    expect_miss(page, 50, 12, 2)
    page.keyboard.press("n")
    expect_miss(page, FAR + 70, 11, 3)
    expect(page.locator("#next-miss")).to_be_disabled()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("h1")).to_have_text(f"tick {FAR + 69} has no miss")
    expect(page.locator("#explanation")).to_be_hidden()
    page.keyboard.press("Shift+N")
    expect_miss(page, 50, 12, 2)


def test_a_gap_takes_no_room_and_is_never_on_the_screen(page, log):
    assert log.stat().st_size < 200_000
    page.goto(log.as_uri())
    expect(page.locator("header")).to_contain_text(f"2 of 60 ticks have a miss; {FAR + 10} between")
    expect(page.locator("#marks i")).to_have_count(2)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#slider")).to_have_value(str(FAR + 61))
    page.locator("#slider").fill("5000")
    expect_miss(page, 50, 10, 1)
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    expect_miss(page, FAR + 70, 11, 3)


def test_the_address_chooses_the_miss(page, log):
    page.goto(f"{log.as_uri()}#tick=50&unit=12")
    expect_miss(page, 50, 12, 2)
    for address, notice in [
        ("tick=50&unit=11", "Unit 11 has no miss in tick 50."),
        ("tick=55&unit=10", "Tick 55 is not on this page. The nearest is 50."),
        (f"tick={FAR + 70}&unit=11", ""),
    ]:
        page.evaluate("address => location.hash = address", address)
        expect(page.locator("#astray")).to_have_text(notice)
    expect_miss(page, FAR + 70, 11, 3)


def test_explain_turns_to_the_unit_that_is_asked_for(log):
    said = twinstep("explain", str(log.with_suffix(".jsonl")), "--tick", "50", "--unit", "12")
    assert said.startswith("tick 50, unit 12, pos: the reference has") and ", the log [" in said
    assert "Other units that miss in this tick: 10." in said


@pytest.mark.parametrize("width", [320, 390, 901, 1000])
def test_the_timeline_fits_and_its_buttons_stay_put(page, log, width):
    page.set_viewport_size({"width": width, "height": 740})
    page.goto(log.as_uri())
    expect(page.locator("h1")).to_contain_text("unit 10")
    boxes = """[...document.querySelectorAll("#timeline :is(button, input, output)")]
      .map((it) => it.getBoundingClientRect())
      .map((it) => [it.left, it.top, it.right, it.bottom])"""
    opening = page.evaluate(boxes)
    assert all(right <= width and bottom <= 740 for _, _, right, bottom in opening)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    for button in ["#back", "#next-miss", "#forward", "#next-miss"]:
        page.locator(button).dispatch_event("click")
        assert page.evaluate(boxes) == opening


def test_a_log_that_always_misses_says_which_explanations_it_lacks(page, tmp_path):
    header, *ticks = trace()
    for tick in ticks[21:200:2]:
        shift(tick, 10, 1)
        shift(tick, 11, 1)
    shift(ticks[230], 12, 4)
    page.goto(f"{written(tmp_path, header, ticks[:231]).as_uri()}#tick=199&unit=11")
    expect(page.locator("#notices")).to_contain_text("the first 300")
    expect(page.locator("h1")).to_contain_text("tick 199, unit 11: the log differs in pos")
    expect(page.locator("#explanation")).to_contain_text("explain --tick 199 --unit 11")
    page.keyboard.press("End")
    expect_miss(page, 230, 12, 4)


def test_each_building_that_moves_is_a_miss_of_its_own(page, tmp_path):
    header, *ticks = trace()
    for building in [1, 4]:
        shift(ticks[3], building, 700)
    page.goto(written(tmp_path, header, ticks[:4]).as_uri())
    for building, start in [(1, "(9000, 3000)"), (4, "(9000, 29000)")]:
        expect(page.locator("h1")).to_contain_text(f"tick 3, unit {building}: ")
        expect(page.locator("h1")).to_contain_text(f"building {building} goes from {start}")
        assert painted(page, "engine")
        page.keyboard.press("n")


def test_a_page_links_back_to_its_report(page, log, tmp_path):
    (tmp_path / "report.html").write_text("<h1>The report</h1>")
    linked = tmp_path / "linked.html"
    linked.write_text(log.read_text().replace('"back":null', '"back":"report.html"'))
    page.goto(linked.as_uri())
    page.click("#report")
    expect(page.locator("h1")).to_have_text("The report")

"""What the picture shows when the page opens, and how a reader moves about in it."""

import json
from itertools import combinations

import pytest
from playwright.sync_api import expect
from support import (
    BATTLE,
    answering,
    labels,
    outcome_of,
    painted,
    pixels,
    twinstep,
    with_numbers,
    words,
)

MARCH = {"kind": "march", "map": ["." * 40], "start": [0, 0], "goal": [39, 0]}


def colours(page, selector, style="color"):
    return page.locator(selector).evaluate_all(
        f"all => all.map(it => getComputedStyle(it).{style})"
    )


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)])
def test_the_opening_view_has_the_unit_and_its_row(view, page, tmp_path, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    unit = {"tick": 0, "event": "unit", "side": 0, "radius": 500, "speed": 0}
    script = [unit | {"id": id, "pos": [600, 31_000 - 1500 * id]} for id in range(21)]
    case = {"kind": "battle", "ticks": 9, "script": script}
    outcome = outcome_of(case, tmp_path)
    outcome["frames"][5][20]["pos"][0] += 900
    view(case, *answering(case, outcome, tmp_path))
    for side in ["reference", "engine"]:
        left, top, right, bottom = painted(page, side)
        assert min(left, top) > 0.05 and max(right, bottom) < 0.95 and right - left > 0.08
    canvas = page.locator("canvas").bounding_box()
    expect(page.locator("canvas")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("tr.differs")).to_be_in_viewport(ratio=0.99)
    for button in page.locator("button:visible").all():
        assert button.bounding_box()["y"] >= canvas["y"] + canvas["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_a_thin_board_opens_on_its_difference_and_zooms_toward_it(view, tmp_path):
    case = {"kind": "route", "board": ["." * 1024] * 6, "reach": 0}
    case |= {"start": [250, 250], "target": [511_750, 250]}
    outcome = outcome_of(case, tmp_path)
    outcome["nodes"][40][1] = 4
    page = view(case, *answering(case, outcome, tmp_path))
    _, top, _, bottom = painted(page, "engine")
    assert bottom - top > 0.08
    for key in "b" + "+" * 9:
        page.keyboard.press(key)
    _, top, _, bottom = painted(page, "engine")
    assert bottom - top > 0.08


def test_a_march_is_drawn_at_its_last_time_too(view, tmp_path):
    case = MARCH | {"times_us": [400_000 * time for time in range(12)]}
    outcome = outcome_of(case, tmp_path)
    outcome["positions"][11][0][0] += 700
    page = view(case, *answering(case, outcome, tmp_path))
    assert painted(page, "engine") and painted(page, "reference")
    expect(page.locator("tr.differs th")).to_have_text(["[11]"])
    expect(page.locator("tr.differs")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_river_road_and_plain_differ_in_colour(view, page, scheme):
    page.emulate_media(color_scheme=scheme)
    view(MARCH | {"rivers": ["1" + "." * 39], "roads": ["." * 39 + "="]})
    keys = colours(page, ".key.ground", "backgroundColor")
    road, river, plain = (json.loads(f"[{key[4:-1]}]") for key in keys)
    for one, other in [(road, river), (road, plain), (river, plain)]:
        assert sum(abs(a - b) for a, b in zip(one, other, strict=True)) > 40


def test_each_side_has_its_own_style_in_the_light_and_in_the_dark(view):
    page = view(BATTLE, "--canary", "long-buff")
    seen = []
    for scheme in ["light", "dark"]:
        page.emulate_media(color_scheme=scheme)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        keys = colours(page, "#legend label .key", "borderTopColor")
        assert colours(page, "tr.differs td mark:first-of-type") == keys
        assert painted(page, "engine")
        seen += [*keys, *colours(page, "body", "backgroundColor")]
    assert len(set(seen)) == 6


@pytest.mark.parametrize("frame", ["absolute", "seat"])
def test_a_push_is_drawn_in_the_direction_that_it_has(view, page, frame):
    tower = {"side": 0, "pos": [2000, 2000], "radius": 1000, "static": True}
    unit = {"side": 1, "pos": [3000, 2000], "radius": 500}
    view({"kind": "contact", "rules": {"frame": frame}, "bodies": [tower, unit]})
    assert "law's push on 1: (150, 0)" in words(page)


def test_keys_pan(view):
    page = view(json.loads(twinstep("examples", "tower-crowd")), "--canary", "kept-waypoint")
    page.keyboard.press("-")
    opening, box = pixels(page), painted(page, "reference")
    for key, edge in [("j", 0), ("i", 1)]:
        page.keyboard.press(key)
        assert painted(page, "reference")[edge] > box[edge]
    for key in "lk":
        page.keyboard.press(key)
    assert pixels(page) == opening


def test_two_fingers_zoom(view, tmp_path):
    unit = {"side": 0, "pos": [9000, 9000], "radius": 500}
    case = {"kind": "contact", "bodies": [unit]}
    outcome = with_numbers(outcome_of(case, tmp_path), lambda it: it + 200)
    page = view(case, *answering(case, outcome, tmp_path))
    left, _, right, _ = painted(page, "engine")
    screen = page.context.new_cdp_session(page)
    for event, apart in [("touchStart", 200), ("touchMove", 150), ("touchMove", 100)]:
        fingers = [{"id": side + 1, "x": 330 + side * apart, "y": 350} for side in (-1, 1)]
        screen.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    near, _, far, _ = painted(page, "engine")
    assert (far - near) / (right - left) == pytest.approx(0.5, abs=0.1)


def test_crowded_labels_are_all_there_and_apart(view, page):
    """Each aim is just where the next body's name would be."""
    unit = {"side": 0, "radius": 500, "speed": 0}
    places = [[3000, 3000], [3000, 3000], [3400, 3000], [3000, 3300]]
    bodies = [unit | {"pos": pos, "aim": [2900 + 40 * at, 2900]} for at, pos in enumerate(places)]
    view({"kind": "contact", "bodies": bodies})
    for width in [1280, 390]:
        page.set_viewport_size({"width": width, "height": 800})
        page.keyboard.press("a")
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        assert {*"0123", *(f"aim of {at}" for at in range(4))} <= set(words(page))
        for one, other in combinations(labels(page), 2):
            across, down = (
                abs(one["at"][axis] - other["at"][axis])
                - (one["size"][axis] + other["size"][axis]) / 2
                for axis in (0, 1)
            )
            assert across >= 12 or down >= 2, (one, other)


@pytest.mark.parametrize("example", ["tower-crowd", "bridge-battle", "shut-gate"])
def test_each_side_has_its_tint_and_its_key(view, example):
    case = json.loads(twinstep("examples", example))
    if example == "shut-gate":
        case["units"] = [case["units"][0], case["units"][0] | {"id": 99, "side": 1}]
    page = view(case)
    expect(page.locator("#legend li:has(.side)")).to_have_text(["side 0", "side 1"])
    assert len(set(colours(page, ".key.side", "backgroundColor"))) == 2
    assert painted(page, "side-1", within=40)

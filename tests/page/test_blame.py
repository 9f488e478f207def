"""Every part of a page blames the same unit, and calls the sides what they are."""

import json

import pytest
from playwright.sync_api import expect
from support import answering, outcome_of, painted, twinstep, words

# The outcome leaves the static out, so `units[1]` is body 2.
BODIES = [{"side": 0, "pos": [at, at], "radius": 500} for at in (1000, 5000, 9000)]
CONTACT = {"kind": "contact", "bodies": [BODIES[0] | {"static": True}, *BODIES[1:]]}
ROUTE = json.loads(twinstep("examples", "knight-route"))


def moved(folder, *gaps):
    outcome = outcome_of(CONTACT, folder)
    for unit, gap in zip(outcome["units"], gaps, strict=True):
        unit["pos"] = [part + by for part, by in zip(unit["pos"], gap, strict=True)]
    return outcome


def test_only_what_is_beyond_the_tolerance_is_blamed(view, tmp_path):
    engine = answering(CONTACT, moved(tmp_path, [1, -1], [1, 9]), tmp_path)
    page = view(CONTACT, *engine, "--tolerance", "pos=2")
    expect(page.locator("h1")).to_contain_text("unit 2, pos: the reference has [9000, 9000]")
    expect(page.locator("#differences th")).to_have_text(["unit 2 · units[1]", "pos"])
    expect(page.locator("#differences mark")).to_have_text(["9000", "9009"])
    expect(page.locator("#rows")).to_contain_text("[5001, 4999]")
    expect(page.locator("#explanation")).to_contain_text("the engine by (1, 9)")
    assert "2 is off by (+1, +9)" in words(page)
    page.keyboard.press("b")
    left, _, right, _ = painted(page, "reference")
    view(CONTACT, *answering(CONTACT, moved(tmp_path, [0, 0], [1, 9]), tmp_path))
    page.keyboard.press("b")
    assert painted(page, "reference")[::2] == [left, right]


@pytest.mark.parametrize(("gap", "said"), [(300.25, None), (0.25, "2 is off by (+0.25, 0)")])
def test_an_engine_with_fractions_is_drawn(view, tmp_path, gap, said):
    engine = answering(CONTACT, moved(tmp_path, [0.01, 0], [gap, 0]), tmp_path)
    page = view(CONTACT, *engine, "--tolerance", "pos=0.1")
    assert painted(page, "engine")
    expect(page.locator("#differences th")).to_have_text(["unit 2 · units[1]", "pos"])
    assert [it for it in words(page) if "off by" in it] == ([said] if said else [])


def test_a_vector_is_not_called_the_engine(view, tmp_path):
    wrong = json.loads(twinstep("run", "example:knight-route", "--canary", "box-snap"))
    page = view({"case": ROUTE, "outcome": wrong})
    expect(page.locator(".engine-name")).to_have_text(["stored outcome"] * 3)
    expect(page.locator("#explanation")).to_contain_text("The stored outcome's route is dearer")
    assert "engine" not in page.locator("body").inner_text()
    assert "engine" not in twinstep("explain", str(tmp_path / "case.json"))

    page = view({"against": "old port", "case": ROUTE, "outcome": wrong})
    expect(page.locator(".reference-name")).to_have_text(["vector"] * 3)
    expect(page.locator("header")).to_contain_text("vector “old port” against")


def test_a_program_that_is_the_reference_is_named(view, tmp_path):
    _, program = answering(CONTACT, moved(tmp_path, [0, 0], [1, 9]), tmp_path, name="old port")
    page = view(CONTACT, "--against", program)
    expect(page.locator("header")).to_contain_text("reference “old port” against")
    flags = [str(tmp_path / "case.json"), "--against", program]
    assert "the reference `old port` agree" in twinstep("explain", *flags, "--engine", program)
    found = twinstep(
        "replay", *flags, "--out", str(tmp_path / "out"), "--shrink-budget=0", "--json"
    )
    page.goto(f"file://{json.loads(found)['findings'][0]['page']}")
    expect(page.locator("#against")).to_contain_text("canned_engine.py")


def test_a_text_map_has_both_only_where_both_go(view, tmp_path):
    case = {"kind": "route", "board": ["." * 6] * 2, "reach": 0}
    case |= {"start": [250, 250], "target": [2750, 250]}
    outcome = outcome_of(case, tmp_path)
    page = view(case, *answering(case, outcome | {"nodes": []}, tmp_path))
    expect(page.locator("#explanation")).to_contain_text("0 .S .R .R .R .R .R")
    page = view(case, *answering(case, {"goal": [0, 1]}, tmp_path), "--fields", "goal")
    expect(page.locator("#explanation")).to_contain_text(
        "Not compared, or within the tolerance: nodes"
    )
    expect(page.locator("#explanation")).not_to_contain_text(".o")

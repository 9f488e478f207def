"""The page of a game and its twin."""

import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import MARKUP, TWINSTEP, painted, twinstep

GAME = (Path(__file__).parents[2] / "examples/python/game.py").read_text()
WALK = [{"op": "walk", "player": 0, "by": 5, "say": MARKUP}]
CASE = {
    "kind": "simulation",
    "twin": "rollback",
    "setup": {"places": [10, 90], "luck": 3},
    "ticks": [[{"op": "lay", "player": 1, "name": 7}], WALK, [], WALK],
    "rollbacks": [{"tick": 2, "ticks": [WALK]}],
}


@pytest.fixture
def engine(tmp_path):
    def write(text=GAME):
        (tmp_path / "game.py").write_text(text.replace('["players", "mines"', '["mines"'))
        return ["--engine", shlex.join([sys.executable, str(tmp_path / "game.py")])]

    return write


def test_the_tree_opens_at_the_difference_and_both_games_step(view, engine):
    page = view(CASE, *engine())
    expect(page.locator("#tick")).to_have_text("tick 2 of 4")
    expect(page.locator("#legend")).to_contain_text("rollback twin")
    expect(page.locator("#steps")).to_contain_text("saved, plays 1 other tick, and loads")
    expect(page.locator("#steps")).to_contain_text("onerror")
    expect(page.locator("#tree li.differs")).to_have_text("x 15 20")
    assert painted(page, "reference") != painted(page, "engine")

    mines = page.locator("#tree summary", has_text="mines")
    expect(page.locator("#tree").get_by_text("name")).to_have_count(0)
    mines.click()
    page.click("#forward")
    page.click("#forward")
    expect(page.locator("#tree li.differs")).to_have_text("x 20 25")
    expect(mines.locator("xpath=..")).to_have_attribute("open", "")
    page.keyboard.press("Home")
    expect(page.locator("#tree li.differs")).to_have_count(0)
    expect(page.locator("#steps")).to_contain_text("Set-up")


def test_a_finding_has_its_page_and_no_shapes_no_picture(page, engine, tmp_path):
    flags = [*engine(GAME.replace(', "draws": True', "")), "--out", str(tmp_path / "out")]
    finding = json.loads(twinstep("check", *flags, "--fail-fast", "--json"))["findings"][0]
    page.goto(Path(finding["page"]).as_uri())
    expect(page.locator("#tree li.differs").first).to_be_visible()
    expect(page.locator("#picture")).to_be_hidden()


def test_an_excused_game_is_drawn(page, engine, tmp_path):
    flags = [*engine(), "--baseline", engine()[1], "--out", str(tmp_path / "out")]
    known = json.loads(twinstep("check", *flags, "--cases", "10", "--json"))["known"][0]
    page.goto(Path(known["page"]).as_uri())
    expect(page.locator("#legend")).to_contain_text(f"{known['twin']} twin")
    assert painted(page, "reference")


def test_a_game_whose_triage_was_interrupted_is_drawn(page, engine, tmp_path):
    out = tmp_path / "out"
    command = [TWINSTEP, "check", *engine(), "--jobs", "1", "--json", "--out", str(out)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as check:
        while check.poll() is None and not list(out.glob("pages/seen-*")):
            time.sleep(0.01)
        check.terminate()
        findings = json.loads(check.communicate()[0])["findings"]
    finding = next(it for it in findings if it["untriaged"])
    page.goto(Path(finding["page"]).as_uri())
    expect(page.locator("body")).to_contain_text("This failure is untriaged")
    expect(page.locator("#tick")).to_contain_text(f"tick {finding['tick']}")
    assert painted(page, "reference")

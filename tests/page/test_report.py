"""An output folder explains itself, wherever it is moved, with no engine at hand."""

import json
import re
import shlex

import pytest
from playwright.sync_api import expect
from support import BATTLE, MARKUP, painted, twinstep

CANARIES = ["--canary", "kept-waypoint", "--canary", "friendly-boxes"]
KINDS = ["--kind", "route", "--kind", "contact", "--seed", "1"]
GREETING = {"protocol": 1, "name": MARKUP[:40], "kinds": ["battle"]}


@pytest.fixture(scope="module", params=["check", "fuzz", "merge"])
def folder(request, tmp_path_factory):
    root = tmp_path_factory.mktemp(request.param)
    run = ["fuzz" if request.param == "fuzz" else "check", "--cases", "300"]
    twinstep(*run, *KINDS, *CANARIES, "--out", str(root / "out"))
    if request.param == "merge":
        (root / "out").rename(root / "shard")
        twinstep("merge", str(root / "shard"), "--out", str(root / "out"))
    return (root / "out").rename(root / "artifact")


def test_each_finding_is_one_click_from_a_picture_of_both_outcomes(page, folder):
    page.goto((folder / "report.html").as_uri())
    findings = page.locator("ol li").count()
    expect(page.locator("h1")).to_contain_text(f"FAIL: {findings} findings")
    for index in range(findings):
        page.locator("ol li").nth(index).locator("a").first.click()
        expect(page.locator("#sign")).to_have_text("≠")
        expect(page.locator("#engine")).to_contain_text("kept-waypoint")
        expect(page.locator("tr.differs").first).to_be_in_viewport()
        assert painted(page, "engine") or painted(page, "reference")
        page.go_back()


def test_on_a_phone_it_opens_with_the_verdict_the_date_and_the_index(page, folder):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto((folder / "report.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("time")).to_have_text(re.compile(r"20\d\d-\d\d-\d\d \d\d:\d\d UTC"))
    for part in ["h1", "time", "ol li"]:
        expect(page.locator(part).first).to_be_in_viewport()
    assert page.locator("dt").all_text_contents() == page.locator("th").all_text_contents()


def test_view_with_another_engine_names_the_one_that_failed(view, folder):
    saved = min(path for path in folder.glob("findings/*") if "original" not in path.name)
    case = json.loads(saved.read_text())
    page = view(case)
    expect(page.locator("#notices")).to_contain_text("kept-waypoint")
    view(case, *CANARIES)
    expect(page.locator("#notices")).to_be_hidden()


@pytest.mark.parametrize("then", ["sleep 30", "exit 3", "echo nonsense", "echo '{\"frames\": 1}'"])
def test_an_engine_that_gives_no_outcome_is_not_shown_to_agree(view, page, tmp_path, then):
    script = f"echo {shlex.quote(json.dumps(GREETING))}; read case; {then}"
    flags = ["--engine", shlex.join(["sh", "-c", script]), "--timeout", "200ms"]
    view(BATTLE, *flags)
    expect(page.locator("#sign")).to_have_text("!")
    out = ["--out", str(tmp_path / "out"), "--no-shrink"]
    twinstep("replay", str(tmp_path / "case.json"), *flags, *out)
    (saved,) = tmp_path.glob("out/pages/*.html")
    page.goto(saved.as_uri())
    expect(page.locator("#sign")).to_have_text("!")
    expect(page.locator("tr.differs")).to_have_count(0)
    expect(page.locator("img")).to_have_count(0)

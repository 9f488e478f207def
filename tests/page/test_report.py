"""An output folder explains itself, wherever it is moved, with no engine at hand."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import BATTLE, MARKUP, TWINSTEP, painted, twinstep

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
    return (root / "out").rename(root / "Ann's artifact #1")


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
        page.locator("a[href='../report.html']").click()


def test_a_findings_command_is_copied_alone_and_runs_from_anywhere(page, folder, tmp_path):
    page.goto((folder / "report.html").as_uri())
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").first.click()
    command = page.evaluate("navigator.clipboard.readText()")
    path = {"PATH": f"{Path(TWINSTEP).parent}:{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-c", command], cwd=tmp_path, env=path, capture_output=True)
    assert (done.returncode, done.stdout.count(b"Finding 1")) == (1, 1), command


def test_on_a_phone_it_opens_with_the_verdict_the_date_and_the_index(page, folder):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto((folder / "report.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("time")).to_have_text(re.compile(r"20\d\d-\d\d-\d\d \d\d:\d\d UTC"))
    for part in ["h1", "time", "ol li"]:
        expect(page.locator(part).first).to_be_in_viewport()
    explained = page.locator("small dt").all_text_contents()
    assert explained == page.locator(".counts th").all_text_contents()


def test_each_miss_of_an_audit_is_one_click_from_its_picture(page, tmp_path):
    log, out = tmp_path / "match.jsonl", tmp_path / "out"
    text = twinstep("run", "example:bridge-battle", "--trace", "--canary", "friendly-boxes")
    log.write_text(text.replace('"side"', f'{json.dumps(MARKUP)}: {json.dumps(MARKUP)}, "side"'))
    misses = json.loads(twinstep("audit", str(log), "--out", str(out), "--json"))["misses"]
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto((out / "report.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for said in ['With the rule "boxes": "friendly"', "two or more overlaps", MARKUP[:30]]:
        expect(page.locator("body")).to_contain_text(said)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator(".misses a")).to_have_count(len(misses))
    page.locator(".misses a").last.click()
    place = f"In tick {misses[-1]['tick']}, unit {misses[-1]['id']}"
    expect(page.locator("#explanation")).to_contain_text(place)


def test_a_planted_token_is_nowhere_in_a_folder_or_on_its_pages(page, tmp_path):
    token, out = "made-up-0123456789-qrstuvwxyz", tmp_path / "out"
    engine = ["sh", "-c", '"$0" serve --canary no-charge --canary friendly-boxes', TWINSTEP]
    engine = shlex.join([*engine, "--token", token])
    contact = ["--kind", "contact", "--cases", "200", f"--engine={engine}"]
    trace = twinstep("run", "example:bridge-battle", "--trace", "--canary", "friendly-boxes")
    header = json.dumps({"trace": 1, "api_token": token, "args": f"game --token {token}"})
    frames = trace.split("\n", 1)[1].replace('"side"', f'"owner": "{token}", "side"')
    (tmp_path / "log").write_text(f"{header}\n{frames}")
    for name, *run in [
        ["check", "check", *contact],
        ["excused", "fuzz", *contact, "--baseline", engine],
        ["audit", "audit", str(tmp_path / "log")],
        ["merged", "merge", str(out / "check"), str(out / "excused")],
    ]:
        forms = ["--junit", str(out / name / "j.xml"), "--markdown", str(out / name / "m.md")]
        twinstep(*run, *forms, "--out", str(out / name))
        assert list(out.glob(f"{name}/pages/*.html"))
    for file in filter(Path.is_file, out.rglob("*")):
        assert token[:12] not in f"{file} {file.read_text()}", file
    # A page's data can be packed, so only a browser sees all of it.
    for file in out.glob("[ace]*/**/*.html"):
        page.goto(file.as_uri())
        expect(page.locator("h1")).not_to_be_empty()
        assert token[:12] not in page.content(), file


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

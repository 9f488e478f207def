import json
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import twinstep
from twinstep import Function, InputError, Unsupported

COMMAND = [sys.executable, "-m", "twinstep"]
QUICK = {"kinds": ["route"], "cases": 400}


def is_odd(case):
    return case["reach"] > 3000


def wrong_goal(case):
    outcome = twinstep.run(case)
    return outcome | {"goal": None} if is_odd(case) else outcome


def raising(case):
    if is_odd(case):
        raise ValueError(f"too far: {case['reach']}\nand a second line")
    return twinstep.run(case)


def test_run_gives_the_outcome_of_either_side():
    case = {
        "kind": "route",
        "start": np.array([3499, 8500]),
        "target": (3500, 25500),
        "reach": 1700,
    }
    assert twinstep.run(case) == twinstep.run(case, reference=True)
    assert twinstep.run(case)["goal"] == [6, 48]
    with pytest.raises(InputError, match="40000") as refusal:
        twinstep.run(case | {"reach": -1})
    assert refusal.value.field == "reach"


def test_generate_gives_the_commands_cases():
    flags = "generate --kind battle --cases 5 --seed 7 --outcomes --max-bodies 9 --rule water=wall"
    printed = subprocess.check_output(COMMAND + flags.split(), text=True)
    bounds = {"max_bodies": 9, "rules": {"water": ["wall"]}}
    vectors = twinstep.generate("battle", 5, seed=7, outcomes=True, **bounds)
    assert vectors and vectors == [json.loads(line) for line in printed.splitlines()]
    assert all(twinstep.run(vector["case"]) == vector["outcome"] for vector in vectors)


def right_and_wrong():
    serve = [*COMMAND, "serve"]
    yield twinstep.run, wrong_goal
    yield tuple(
        twinstep.batched(lambda cases, one=one: map(one, cases), 64)
        for one in (twinstep.run, wrong_goal)
    )
    yield serve, [*serve, "--canary", "friendly-boxes"]


@pytest.mark.parametrize("side", ["engine", "against"])
@pytest.mark.parametrize(("right", "wrong"), list(right_and_wrong()))
def test_each_sort_of_engine_stands_on_either_side(side, right, wrong):
    passed = twinstep.check(**{side: right}, **QUICK)
    passed.assert_agreed()
    assert passed and passed.compared >= 400 and not passed.findings
    failed = twinstep.check(**{side: wrong}, **QUICK, fail_fast=True, shrink_budget=3)
    assert not failed and failed.status == 1 and failed.findings[0].case["kind"] == "route"


def test_a_finding_is_shrunk_saved_and_replayed():
    finding = twinstep.check(wrong_goal, **QUICK, junit="gate.xml").findings[0]
    assert (finding.case["reach"], finding.field) == (4000, "goal")
    assert "<failure" in Path("gate.xml").read_text()
    assert not twinstep.replay(finding.file, wrong_goal)
    assert twinstep.replay([finding.file], twinstep.run).compared == 1


@pytest.mark.parametrize(
    "engine", [raising, twinstep.batched(lambda cases: [raising(case) for case in cases])]
)
def test_an_exception_is_one_finding_with_its_traceback(engine):
    result = twinstep.check(engine, **QUICK)
    [finding] = result.findings
    assert finding.case["reach"] == 4000
    assert "ValueError: too far: 4000" in finding.summary
    assert "in raising" in finding.traceback and "_serve.py" not in finding.traceback
    assert "in raising" in result.text


@pytest.mark.parametrize(
    ("engine", "words"),
    [
        (lambda case: None, "malformed"),
        (lambda case: {"goal": {1}}, "set cannot be written as JSON"),
        (lambda case: sys.exit(0), "SystemExit"),
        (twinstep.batched(lambda cases: []), "0 outcomes"),
    ],
)
def test_an_answer_that_is_none_never_passes(engine, words):
    result = twinstep.check(engine, kinds="route", cases=5, no_shrink=True)
    assert result.status == 1 and words in result.findings[0].summary


def test_a_hang_is_a_finding_and_its_thread_is_stopped():
    def spinning(case):
        while True:
            time.sleep(0.001)

    options = {"timeout": 0.2, "no_shrink": True, "fail_fast": True}
    [finding] = twinstep.check(spinning, kinds="route", cases=1, **options).findings
    assert "hung" in finding.summary and "in spinning" in finding.traceback
    for thread in threading.enumerate():
        if thread.name.startswith("twinstep"):
            thread.join(10)
            assert not thread.is_alive()


def test_declining_every_case_is_no_pass():
    def declining(case):
        raise Unsupported("not today")

    result = twinstep.check(declining, **QUICK)
    assert (result.status, result.findings, result.compared) == (3, [], 0)
    with pytest.raises(AssertionError, match="not today"):
        result.assert_agreed()


def test_a_class_is_instantiated_afresh_so_stale_state_is_told_apart():
    class Stale:
        def __init__(self):
            self.answered = 0

        def __call__(self, case):
            self.answered += 1
            return twinstep.run(case) | ({"goal": [0, 0]} if self.answered > 3 else {})

    finding = twinstep.check(Stale, kinds="route", cases=50, fail_fast=True).findings[0]
    assert finding.json["recurrence"] == "needs-history" and finding.case["kind"] == "route"


def test_a_function_says_what_it_takes():
    def goal_only(case):
        assert case.get("board", "standard") == "standard"
        return {"goal": twinstep.run(case)["goal"]}

    engine = Function(goal_only, kinds=["route"], fields=["goal"], standard_only=True)
    result = twinstep.check(engine, cases=400)
    result.assert_agreed()
    assert result.json["left_out"] == ["nodes"]


def test_a_reference_brings_a_law_of_its_own():
    def generate(kind, seed, size):
        return {"kind": kind, "n": seed % 1000 - 500}

    reference = Function(lambda case: int(case["n"] / 2), kinds=["half"], generate=generate)
    port = Function(lambda case: case["n"] // 2, kinds=["half"])
    assert twinstep.check(port, against=reference, cases=100).findings[0].case["n"] == -1


def test_audit_reads_a_log():
    log = subprocess.check_output([*COMMAND, "run", "example:bridge-battle", "--trace"], text=True)
    Path("right.jsonl").write_text(log)
    result = twinstep.audit("right.jsonl", twinstep.run)
    assert result and result.exact == result.judged > 0
    flags = ["run", "example:bridge-battle", "--trace", "--canary", "friendly-boxes"]
    Path("wrong.jsonl").write_bytes(subprocess.check_output(COMMAND + flags))
    result = twinstep.audit(Path("wrong.jsonl"))
    assert not result and result.findings[0].file.exists() and result.findings[0].cause


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (InputError, "routes", lambda: twinstep.check(kinds=["routes"])),
        (InputError, "--cases", lambda: twinstep.check(cases=-1)),
        (InputError, "--help.json", lambda: twinstep.replay("--help.json")),
        (InputError, "paths", lambda: twinstep.replay([])),
        (InputError, "canary", lambda: twinstep.check(twinstep.run, canary="kept-waypoint")),
        (TypeError, "'job'", lambda: twinstep.check(job=2)),
        (twinstep.Unverified, "start", lambda: twinstep.generate(against="./no-such-program")),
    ],
)
def test_bad_usage_is_an_exception(error, words, call):
    with pytest.raises(error, match=words):
        call()


def test_pytest_prints_the_shrunk_case_and_its_explanation():
    Path("test_port.py").write_text(
        "import twinstep\n"
        "def test_port():\n"
        "    twinstep.check(kinds='contact', canary='kept-waypoint', cases=2000).assert_agreed()\n"
    )
    run = subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, text=True)
    assert run.returncode == 1
    assert all(it in run.stdout for it in ['"kind": "contact"', "§3.2", "FAIL: "]), run.stdout
    assert "_results.py" not in run.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot send SIGINT")
@pytest.mark.parametrize(
    "call",
    [
        "twinstep.check(cases=10**7)",
        "twinstep.check(twinstep.run, cases=10**7)",
        "twinstep.check(lambda case: time.sleep(1000), timeout=1000)",
        "twinstep.generate(cases=10**7)",
        "twinstep.World().step(2**32 - 1)",
        "batch.step(2**32 - 1)",
    ],
)
def test_ctrl_c_raises_keyboard_interrupt(call):
    script = (
        "import signal, time, twinstep\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "batch = twinstep.Batch(100)\n"
        f"try:\n    print(flush=True)\n    {call}\n"
        "except KeyboardInterrupt:\n    print('interrupted')\n"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as python:
        python.stdout.readline()
        time.sleep(0.5)
        python.send_signal(signal.SIGINT)
        try:
            assert (python.communicate(timeout=30)[0], python.returncode) == (b"interrupted\n", 0)
        finally:
            python.kill()


def test_the_wheel_carries_the_command():
    def status(line):
        command = [Path(sys.executable).with_name("twinstep"), *line.split()]
        return subprocess.run(command, env={"PATH": ""}, capture_output=True).returncode

    assert status("check --kind route --cases 400") == 0
    assert status("check --kind contact --cases 2000 --canary kept-waypoint --no-shrink") == 1
    assert status("check --no-such-flag") == 2
    # A campaign starts the command again, as the engine's process.
    assert status("fuzz --cases 2000 --kind contact --canary kept-waypoint --out night") == 1


def test_a_baseline_excuses_only_its_own_wrong_answers():
    def off_by(error):
        def engine(case):
            outcome = twinstep.run(case)
            for unit in outcome["units"][:1]:
                unit["offset"] += error
            return outcome

        return engine

    options = {"kinds": "contact", "cases": 30, "no_shrink": True}
    result = twinstep.check(off_by(1), baseline=off_by(1), **options)
    result.assert_agreed()
    assert result.json["known"][0]["known_as"] == "the baseline"
    assert twinstep.check(off_by(2), baseline=off_by(1), **options).findings

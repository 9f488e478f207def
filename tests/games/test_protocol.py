"""The example game through the protocol, with each sort of desync planted in its text."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

GAME = (Path(__file__).parents[2] / "examples/python/game.py").read_text()
ROLL = "1 + self.luck % 6"
SAVE = "{name: getattr(game, name) for name in SAVED}"
LOAD = "vars(game).update(value)"
UNSAVED = [('"mines", "luck"]', '"mines"]')]
UNRESTORED = [(LOAD, "value['mines'] = value['mines'] or game.mines; " + LOAD)]
WEAKER = [(ROLL, f"min(5, {ROLL})")]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(changes=(), name="game.py"):
    text = GAME
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    Path(name).write_text(text)
    return shlex.join([sys.executable, "-S", name])


def twinstep(*arguments, status):
    done = subprocess.run([os.environ["TWINSTEP"], *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def check(changes, *flags, status=1, command="check"):
    line = [command, "--engine", program(changes), "--cases", "48", "--json", *flags]
    return json.loads(twinstep(*line, status=status))


def twins(summary):
    return {finding.get("twin") for finding in summary["findings"]}


def inputs(case):
    return [it["op"] for tick in case["ticks"] for it in tick]


def test_the_game_passes_in_every_twin():
    summary = check([], "--against", program(name="old.py"), status=0)
    ticks = summary["kinds"][0]["ticks"]
    assert list(ticks) == ["repeat", "reload", "rollback", "mirror", "reference"]
    assert len(set(ticks.values())) == 1 and ticks["repeat"] > 1000


def test_what_a_save_leaves_out_is_shrunk_replayed_and_promoted():
    summary = check(UNSAVED)
    assert twins(summary) == {"reload", "rollback"}
    finding = next(it for it in summary["findings"] if it["twin"] == "reload")
    assert sorted(inputs(finding["case"])) == ["blow", "blow", "lay", "lay"]
    assert (finding["tick"], finding["case"]["reloads"]) == (2, [1])
    assert finding["field"].startswith("frames[2].players[")
    twinstep("promote", finding["file"], "--to", "tests", status=0)
    twinstep("replay", "tests", "--engine", program(UNSAVED), status=1)
    twinstep("replay", "tests", "--engine", program(), status=0)
    twinstep("replay", "tests", "--engine", program([('"saves": True, ', "")]), status=3)
    twinstep("replay", "tests", status=3)


@pytest.mark.parametrize(
    ("twin", "changes"),
    [
        ("rollback", UNRESTORED),
        # The save is right, and damages the live game.
        ("rollback", [(SAVE, f"{SAVE}, 'x': setattr(game, 'luck', 0)")]),
        # A load uses its save up.
        (
            "rollback",
            [
                (SAVE, SAVE + " | {'id': random.random()}"),
                (LOAD, f"value['hurt'] = value['id'] == vars(game).get('id'); {LOAD}"),
                (
                    '"mines": self.mines}',
                    '"mines": self.mines, "hurt": vars(self).get("hurt", False)}',
                ),
            ],
        ),
        (
            "mirror",
            [('abs(player["x"] - named[0]["x"]) <= 20', '-20 <= player["x"] - named[0]["x"] < 20')],
        ),
        ("repeat", [(ROLL, "1 + hash(str(self.luck)) % 6")]),
        ("repeat", [(ROLL, f"{ROLL} + (random.random() < 0.05)")]),
        ("repeat", [('setup["luck"]', 'setup["luck"] + len(SAVED); SAVED.append("luck")')]),
        # The save is the key to a table that only its own process has.
        (
            "reload",
            [
                (
                    '{"saved": {name',
                    '{"saved": TABLE.append(copy.deepcopy(vars(game))) or len(TABLE), "x": {name',
                ),
                (
                    LOAD,
                    "vars(game).update(copy.deepcopy(dict(enumerate(TABLE, 1)).get(value, {})))",
                ),
                ("SAVED = ", "TABLE = []\nSAVED = "),
            ],
        ),
    ],
)
def test_a_finding_names_its_twin(twin, changes):
    assert twins(check(changes, "--no-shrink")) == {twin}


def write_game(ticks, **more):
    game = {"kind": "simulation", "setup": {"places": [10, 90], "luck": 40_000}, "ticks": ticks}
    Path("game.json").write_text(json.dumps(game | more))


def test_one_game_shows_what_a_process_keeps_from_its_first():
    write_game([])
    memo = [
        ("SAVED = ", "FIRST = {}\nSAVED = "),
        ('in setup["places"]', 'in FIRST.setdefault(len(setup["places"]), setup["places"])'),
    ]
    said = twinstep("replay", "game.json", "--engine", program(memo), "--no-shrink", status=1)
    assert "does not repeat" in said


def test_a_twin_with_no_save_is_not_said_to_be_compared():
    write_game([[]], reloads=[], rollbacks=[])
    assert "twins: repeat, mirror" in twinstep(
        "replay", "game.json", "--engine", program(), status=0
    )


def test_fields_that_never_change_prove_nothing():
    check(
        [('"mines": self.mines}', '"mines": self.mines, "rules": 1}')],
        "--fields",
        "rules",
        status=3,
    )


def test_state_that_only_many_games_leave_is_a_failure_to_repeat():
    worn = [
        ("SAVED = ", "GAMES = []\nSAVED = "),
        ('setup["luck"]', 'setup["luck"] + (len(GAMES) > 30); GAMES.append(0)'),
    ]
    summary = check(worn, "--jobs", "1", "--shrink-budget", "1s", "--fail-fast")
    assert twins(summary) == {"repeat"} and summary["findings"][0]["recurrence"] == "needs-history"


@pytest.mark.parametrize(
    ("category", "changes"),
    [
        (
            "refusal",
            [
                ("if self.mines:", "if mines := self.mines or [{'name': 100}]:"),
                ("rng.choice(self.mines)", "rng.choice(mines)"),
            ],
        ),
        ("refusal", [(LOAD, "return {'unsupported': 'too old'}")]),
        ("malformed", [('{"state": game.state()}', '{"stat": game.state()}')]),
        (
            "malformed",
            [('{"inputs": game.suggest(random.Random(value["seed"]))}', '{"inputs": 1}')],
        ),
        ("malformed", [('"shape": "disc"', '"shape": "star"')]),
        ("crash", [(LOAD, "value['nothing']")]),
        ("hang", [(LOAD, "input()")]),
    ],
)
def test_a_bad_answer_is_a_finding(category, changes):
    summary = check(changes, "--fail-fast", "--timeout", "0.5s", "--no-shrink", "--jobs", "1")
    assert summary["findings"][0]["class"] == category


def test_floats_are_compared_bit_for_bit_unless_there_is_a_tolerance():
    shown = ('"mines": self.mines}', '"mines": self.mines, "spin": vars(self).get("spin", 0.0)}')
    for spin in ["-0.0", "5e-324"]:
        changes = [shown, (LOAD, f"{LOAD}; game.spin = {spin}")]
        assert check(changes, "--fail-fast")["findings"][0]["field"] == "frames[0].spin"
        check(changes, "--tolerance", "spin=1e-9", "--out", spin[1:], status=0)


def test_another_build_is_a_twin_and_its_vector_needs_no_program():
    old = program(name="old.py")
    summary = check(WEAKER, "--against", old)
    assert twins(summary) == {"reference"}
    finding = summary["findings"][0]
    assert inputs(finding["case"]) == ["lay", "blow"]
    twinstep("promote", finding["file"], "--to", "tests", status=2)
    twinstep("promote", finding["file"], "--to", "tests", "--against", old, status=0)
    twinstep("replay", "tests", "--engine", program(WEAKER), status=1)
    twinstep("replay", "tests", "--engine", old, status=0)


def test_a_baseline_excuses_its_own_bug_and_no_other():
    baseline = ["--baseline", program(UNRESTORED, "old.py")]
    assert check(UNRESTORED, *baseline, status=0)["known"]
    biased = ("<= 20", "<= 20 + (player is self.players[0])")
    assert "mirror" in twins(check([*UNRESTORED, biased], *baseline))
    old = ["--baseline", program(WEAKER, "old.py"), "--against", program(name="model.py")]
    assert check(WEAKER, *old, "--out", "weaker", status=0)["known"]


def test_shards_merge_and_a_campaign_keeps_a_pool():
    whole = check([], status=0)
    for shard in "12":
        check([], "--shard", f"{shard}/2", "--out", shard, status=0)
    merged = json.loads(twinstep("merge", "1", "2", "--out", "all", "--json", status=0))
    assert merged["kinds"] == whole["kinds"]
    check([('"saves": True, ', "")], "--shard", "2/2", "--out", "3", status=0)
    assert "reload in part" in twinstep("merge", "1", "3", "--out", "mixed", status=0)
    check([], "--out", "night", command="fuzz", status=0)
    assert list(Path("night/pool/simulation").iterdir())
    assert "reload" in twins(check(UNSAVED, "--out", "night", command="fuzz"))
    check([], "--out", "night", command="fuzz", status=0)


def peak_kilobytes(*arguments):
    process = subprocess.Popen([os.environ["TWINSTEP"], *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return usage.ru_maxrss


def test_memory_does_not_grow_with_the_states():
    write_game([[]] * 2_000, twin="repeat")
    # Its states come to 100 MB.
    large = program([('"mines": self.mines}', '"mines": self.mines, "map": "." * 50_000}')])
    assert peak_kilobytes("replay", "game.json", "--engine", large) < 60_000


def test_a_long_recording_is_shrunk():
    ticks = [[{"op": "walk", "player": 0, "by": 1 - 2 * (at % 2)}] for at in range(1_000)]
    for at, op in [(5, "lay"), (400, "blow"), (700, "lay"), (900, "blow")]:
        ticks[at].append({"op": op, "name": 7} | ({"player": 1} if op == "lay" else {}))
    write_game(ticks, twin="reload", reloads=[500])
    small = json.loads(twinstep("shrink", "game.json", "--engine", program(UNSAVED), status=1))
    assert sorted(inputs(small)) == ["blow", "blow", "lay", "lay"]

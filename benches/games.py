"""How many ticks a second a check compares through the protocol, on the example game in Python.

cargo build --release && python3 benches/games.py target/release/twinstep
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

GAME = shlex.join([sys.executable, str(Path(__file__).parents[1] / "examples/python/game.py")])


def ticks_a_second(twinstep: str, jobs: int) -> float:
    with tempfile.TemporaryDirectory() as out:
        flags = ["--engine", GAME, "--jobs", str(jobs), "--out", out, "--json"]
        done = subprocess.run([twinstep, "check", *flags], capture_output=True, check=True)
    summary = json.loads(done.stdout)
    return float(sum(summary["kinds"][0]["ticks"].values()) / summary["seconds"])


if __name__ == "__main__":
    for jobs in (1, 2):
        best = max(ticks_a_second(sys.argv[1], jobs) for _ in range(3))
        print(f"--jobs {jobs}: {best:,.0f} compared ticks a second")

"""How many cases a second `fuzz` compares, as a share of what `check` does.

    cargo build --release && python3 benches/campaign.py target/release/twinstep

Each campaign starts in an empty folder, between two checks that take half as long each, so that a
change in the machine's load tells on both. CPU time is user and system time, children included.
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass


@dataclass
class Work:
    """The cases of each kind that some runs got through, twins aside, and what that took."""

    cases: dict[str, int]
    wall: float
    cpu: float

    @property
    def total(self) -> int:
        return sum(self.cases.values())


def cpu_so_far() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(twinstep: str, *words: str) -> Work:
    with tempfile.TemporaryDirectory() as out:
        wall, cpu = time.monotonic(), cpu_so_far()
        ran = subprocess.run(
            [twinstep, *words, "--json", "--out", out], capture_output=True, text=True, check=False
        )
        wall, cpu = time.monotonic() - wall, cpu_so_far() - cpu
    if ran.returncode != 0:
        raise SystemExit(f"`{' '.join(words)}` ended with {ran.returncode}\n{ran.stderr}")
    cases = {kind["kind"]: kind["cases"] for kind in json.loads(ran.stdout)["kinds"]}
    return Work(cases, wall, cpu)


def check(twinstep: str, kind: str, seconds: float) -> Work:
    """The last of some ever longer checks, which takes about `seconds`."""
    cases = 200
    while True:
        work = run(twinstep, "check", "--kind", kind, "--cases", str(cases))
        if work.wall > seconds / 2:
            return work
        cases = int(cases * min(8, seconds / work.wall))


def row(name: str, fuzz: Work, gate: str = "", shares: str = "") -> str:
    rate, hours = fuzz.total / fuzz.wall, 1e9 / fuzz.total / 3600
    times = f"{hours * fuzz.wall:>9.1f} {hours * fuzz.cpu:>9.1f}"
    return f"{name:<16} {gate:>8} {rate:>8.0f} {shares:>15} {times}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("twinstep", help="a release build")
    parser.add_argument("--seconds", type=float, default=30, help="the length of each campaign")
    parser.add_argument("--kind", action="append", help="only this kind, or `all` for the mix")
    args = parser.parse_args()
    fuzz = ["fuzz", "--seed", "1", "--for", str(args.seconds)]
    print(f"{'':<16} {'cases a second':>17} {'fuzz / check':>15} {'hours for 10^9':>19}")
    print(f"{'kind':<16} {'check':>8} {'fuzz':>8} {'wall':>7} {'CPU':>7} {'wall':>9} {'CPU':>9}")
    for kind in args.kind or [*run(args.twinstep, "check", "--cases", "1").cases, "all"]:
        if kind == "all":
            print(row(kind, run(args.twinstep, *fuzz)))
            continue
        before = check(args.twinstep, kind, args.seconds / 2)
        night = run(args.twinstep, *fuzz, "--kind", kind)
        after = run(args.twinstep, "check", "--kind", kind, "--cases", str(before.total))
        cases = before.total + after.total
        by_wall, by_cpu = cases / (before.wall + after.wall), cases / (before.cpu + after.cpu)
        shares = night.total / night.wall / by_wall, night.total / night.cpu / by_cpu
        print(row(kind, night, f"{by_wall:.0f}", "{:>7.0%} {:>7.0%}".format(*shares)), flush=True)


if __name__ == "__main__":
    main()

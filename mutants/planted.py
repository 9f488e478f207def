"""Measures how soon the gate catches the faults of the separate port.

See docs/evidence/detection.md.
"""

import argparse
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from faults import HERE, ROOT
from gate import SHORT_RUN, Catch, Gate
from results import print_table

TARGET = ROOT / "target/planted"
PROGRAM = TARGET / "release/planted"


@dataclass(frozen=True)
class Fault:
    """A line of the port's `--list`."""

    name: str
    sort: str
    kind: str
    mistake: str

    def command(self) -> list[str]:
        return [str(PROGRAM), "--fault", self.name]


class Sound:
    """The port with no fault on."""

    def command(self) -> list[str]:
        return [str(PROGRAM)]


def built_faults() -> list[Fault]:
    build = ["cargo", "build", "--release", "--locked", "--quiet", "--target-dir", str(TARGET)]
    subprocess.run(build, cwd=HERE / "planted", check=True)
    listed = subprocess.check_output([PROGRAM, "--list"], text=True)
    return [Fault(**json.loads(line)) for line in listed.splitlines()]


def is_soon(catch: Catch | None) -> bool:
    return catch is not None and catch.cases <= SHORT_RUN[catch.kind]


def score(name: str, catches: list[Catch | None]) -> list[object]:
    caught = [it for it in catches if it]
    faults = sum(it.finding in ("crash", "hang") for it in caught)
    return [name, len(catches), len(caught), sum(map(is_soon, catches)), faults]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--twinstep", type=Path, default=ROOT / "target/release/twinstep", help="the gate to run")
    add("--only", type=re.compile, default="", metavar="REGEX", help="of a fault's sort or name")
    add("--seed", help="another seed than the gate's own")
    add("--jobs", type=int, default=2, help="how many faults to measure at once")
    options = parser.parse_args()
    gate = Gate(options.twinstep.resolve(), options.seed)
    faults = [it for it in built_faults() if options.only.search(f"{it.sort} {it.name}")]

    def measure(fault: Fault) -> Catch | None:
        catch = gate.check(fault, fault.kind)
        # A port that is wrong anyway would make every fault look caught.
        if catch and gate.check(Sound(), fault.kind, catch.cases):
            raise SystemExit(f"with no fault on, the port fails the cases that caught {fault.name}")
        print(f"{fault.name}: {catch or 'missed'}", file=sys.stderr)
        return catch

    with ThreadPoolExecutor(options.jobs) as pool:
        catches = dict(zip(faults, pool.map(measure, faults), strict=True))
    sorts = dict.fromkeys(it.sort for it in faults)
    rows = [score(sort, [catches[it] for it in faults if it.sort == sort]) for sort in sorts]
    head = ["Sort", "Faults", "Caught", "In a short run", "As a crash or a hang"]
    print_table(head, [*rows, score("all", list(catches.values()))])
    late: list[list[object]] = [
        [fault.name, fault.mistake, f"{catch.kind} {catch.cases:,}" if catch else "missed"]
        for fault, catch in catches.items()
        if not is_soon(catch)
    ]
    print_table(["Fault", "Mistake", "First catch"], late)
    return 0 if all(catches.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

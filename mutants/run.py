"""Measures how soon the differential gate catches planted faults.

See docs/evidence/detection.md.
"""

import argparse
import re
import sys
from functools import partial
from pathlib import Path

from faults import ROOT, Fault, all_faults, digest
from gate import SHORT_RUN, Catch, Gate, write_uniform_cases
from results import Result, Results, Run, explained, report
from subject import Subject, Workshop
from transcript import Transcript, record

UNIFORM_KINDS = ("route", "contact", "battle")


def shard(text: str) -> tuple[int, int]:
    index, count = map(int, text.split("/"))
    if not 1 <= index <= count:
        raise ValueError(text)
    return index, count


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--twinstep", type=Path, default=ROOT / "target/release/twinstep", help="the gate to run")
    add("--out", type=Path, default=ROOT / "target/mutants", help="where results and builds go")
    add("--only", type=re.compile, default="", metavar="REGEX", help="of a fault's group or name")
    add("--shard", type=shard, default=(1, 1), metavar="I/N", help="every Nth fault, from the Ith")
    add("--thorough", action="store_true", help="give listed survivors the default run too")
    add("--skip", action="append", default=[], choices=["default", "uniform"], help="a sort of run")
    add("--report", action="store_true", help="measure nothing; report what has been measured")
    options = parser.parse_args()
    if not options.twinstep.is_file():
        parser.error(f"there is no {options.twinstep}: run `cargo build --release`")
    return options


class Measurer:
    """Takes whichever measurements are missing."""

    def __init__(self, options: argparse.Namespace, faults: list[Fault], results: Results) -> None:
        self.options, self.results = options, results
        self.gate = Gate(options.twinstep.resolve())
        self.explained = {} if options.thorough else explained()
        folder = options.out.resolve() / f"shard-{options.shard[0]}"
        self.workshop = Workshop(folder, faults)
        self.transcripts: dict[tuple[str, ...], Transcript] = {}
        self.folder = folder

    def next_run(self, fault: Fault) -> Run | None:
        short = self.results.get(fault, "short")
        wanted: list[Run] = ["short"]
        if short == "missed" and fault.name not in self.explained:
            wanted.append("default")
        if self.results.catch(fault) and fault.kinds[0] in UNIFORM_KINDS:
            wanted.append("uniform")
        missing = (run for run in wanted if not self.results.get(fault, run))
        return next((run for run in missing if run not in self.options.skip), None)

    def measure_fault(self, fault: Fault) -> None:
        while run := self.next_run(fault):
            result: Result = "unviable"
            if subject := self.workshop.subject(fault):
                result = self.measure(fault, subject, run) or "missed"
            self.results.put(fault, run, result)
            print(f"{run}: {result}: {fault.name}", file=sys.stderr)

    def transcript(self, fault: Fault, run: Run, kind: str) -> Transcript:
        """The run, as the build of the fault's group answers it with no fault on."""
        key = (*fault.build, run, kind)
        if key not in self.transcripts:
            gate, sound = self.gate, self.workshop.sound_subject(fault)
            sent = self.folder / f"{digest(*key)}.sent"
            if run == "uniform":
                replay = partial(gate.replay, files=[write_uniform_cases(self.folder, kind)])
                self.transcripts[key] = record(replay, sound, kind, sent, None)
            else:
                count = SHORT_RUN[kind] if run == "short" else None
                check = partial(gate.check, kind=kind, cases=count)
                originals = gate.generate(kind, count) if count else None
                self.transcripts[key] = record(check, sound, kind, sent, originals)
        return self.transcripts[key]

    def measure(self, fault: Fault, subject: Subject, run: Run) -> Catch | None:
        for kind in fault.kinds:
            catch = self.transcript(fault, run, kind).catch(subject)
            if catch and run == "default":
                # So few come this far that the gate itself can judge them, and count their cases.
                catch = self.gate.check(subject, kind)
            if catch:
                return catch
        return None


def main() -> int:
    options = parse_options()
    everything = all_faults()
    results = Results(options.out / "results", digest(options.twinstep.read_bytes()))
    faults = [it for it in everything if options.only.search(f"{it.group} {it.name}")]
    # An argument that a fault cannot show is the likeliest thing to be wrong.
    listed = explained()
    faults.sort(key=lambda it: options.thorough and it.name not in listed)
    index, count = options.shard
    faults = faults[index - 1 :: count]
    if not options.report:
        measurer = Measurer(options, everything, results)
        # A fault that needs a build of its own costs the most, so a stopped run has left those.
        for fault in sorted(faults, key=lambda it: it.body is None):
            measurer.measure_fault(fault)
    is_complete = report(faults, results)
    gone = listed.keys() - {fault.name for fault in everything}
    for name in sorted(gone):
        print(f"listed as a survivor, but no longer a fault: {name}")
    return 0 if is_complete and not gone else 1


if __name__ == "__main__":
    sys.exit(main())

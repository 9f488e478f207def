"""What a sound engine was sent in a default check, and what it answered.

A fault that gives the same answers would pass that check too. Finding that out takes no generator
and no reference, and so under half the time.
"""

import filecmp
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from gate import LIMITED, Gate, Subject

PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Transcript:
    cases: Path
    answers: Path

    def is_repeated_by(self, subject: Subject) -> bool:
        theirs = self.answers.with_suffix(".again")
        with self.cases.open("rb") as cases, theirs.open("wb") as answers:
            command = ["timeout", str(PATIENCE_SECONDS), *LIMITED, *subject.command()]
            run = subprocess.run(
                command, stdin=cases, stdout=answers, stderr=subprocess.DEVNULL, check=False
            )
        return run.returncode == 0 and filecmp.cmp(theirs, self.answers, shallow=False)


@dataclass(frozen=True)
class Recorder:
    """A subject whose input and output are kept."""

    subject: Subject
    transcript: Transcript

    def command(self) -> list[str]:
        cases, answers = map(shlex.quote, map(str, vars(self.transcript).values()))
        engine = shlex.join(self.subject.command())
        return ["sh", "-c", f"tee -a {cases} | {engine} | tee -a {answers}"]


def record(gate: Gate, sound: Subject, kind: str, stem: Path) -> Transcript:
    transcript = Transcript(stem.with_suffix(".cases"), stem.with_suffix(".answers"))
    transcript.cases.write_bytes(b"")
    transcript.answers.write_bytes(b"")
    if catch := gate.check(Recorder(sound, transcript), kind):
        raise SystemExit(f"with no fault on, {shlex.join(sound.command())} fails: {catch}")
    return transcript

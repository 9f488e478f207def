"""What a sound engine was sent in a run of the gate, and what it answered.

A fault that gives the same answers would pass that run too, and one that changes an answer would
fail at that case. Finding that out takes no generator and no reference. It also spares the 32
reruns that the gate gives each finding, which take far longer than the catch.
"""

import json
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NoReturn

from gate import LIMITED, Catch, Subject

SILENCE_SECONDS, SLOWDOWN = 1.0, 200
"""A hang is a silence of so long, plus so many times what the sound engine took."""


@dataclass(frozen=True)
class Answer:
    line: bytes
    seconds: float
    case: int
    """The number of the case, from 1. A twin or an echo has that of its original."""


@dataclass(frozen=True)
class Transcript:
    kind: str
    sent: Path
    answers: list[Answer]

    def catch(self, subject: Subject) -> Catch | None:
        """The first case that the subject answers otherwise, or not at all."""
        signal.signal(signal.SIGALRM, _time_out)
        with _answering(subject, self.sent) as output:
            for answer in self.answers:
                try:
                    signal.setitimer(
                        signal.ITIMER_REAL, SILENCE_SECONDS + SLOWDOWN * answer.seconds
                    )
                    line = output.readline()
                    signal.setitimer(signal.ITIMER_REAL, 0)
                except TimeoutError:
                    return Catch(self.kind, answer.case, "hang")
                if line != answer.line:
                    return Catch(self.kind, answer.case, "answer" if line else "crash")
        return None


def _time_out(*_: object) -> NoReturn:
    raise TimeoutError


@contextmanager
def _answering(subject: Subject, sent: Path) -> Iterator[IO[bytes]]:
    """What the subject writes after its greeting."""
    command, pipe, null = [*LIMITED, *subject.command()], subprocess.PIPE, subprocess.DEVNULL
    with (
        sent.open("rb") as cases,
        subprocess.Popen(command, stdin=cases, stdout=pipe, stderr=null) as process,
    ):
        assert process.stdout
        try:
            if not process.stdout.readline():
                raise SystemExit(f"{shlex.join(command)} gave no greeting")
            yield process.stdout
        finally:
            process.kill()


@dataclass(frozen=True)
class Recorder:
    """A subject whose input is kept."""

    subject: Subject
    sent: Path

    def command(self) -> list[str]:
        engine = shlex.join(self.subject.command())
        return ["sh", "-c", f"tee -a {shlex.quote(str(self.sent))} | {engine}"]


def record(
    run: Callable[[Subject], Catch | None],
    sound: Subject,
    kind: str,
    sent: Path,
    originals: list[str] | None,
) -> Transcript:
    """Records a run. `originals` are its cases, if it sends twins and echoes after each."""
    sent.write_bytes(b"")
    # A build that fails with no fault on would make every fault look caught.
    if catch := run(Recorder(sound, sent)):
        raise SystemExit(f"with no fault on, {shlex.join(sound.command())} fails: {catch}")
    numbers = _case_numbers(sent.read_text().splitlines(), originals)
    answers = []
    with _answering(sound, sent) as output:
        for number in numbers:
            start = time.monotonic()
            answers.append(Answer(output.readline(), time.monotonic() - start, number))
    return Transcript(kind, sent, answers)


def _case_numbers(sent: list[str], originals: list[str] | None) -> list[int]:
    if originals is None:
        return list(range(1, len(sent) + 1))
    numbers, count = [], 0
    for line in sent:
        count += count < len(originals) and _is_same_case(line, originals[count])
        numbers.append(count)
    if count != len(originals):
        raise SystemExit(f"the gate did not send case {count + 1} as `generate` prints it")
    return numbers


def _is_same_case(sent: str, original: str) -> bool:
    unnoted = {"note": None, "format": None}
    return sent == original or bool(json.loads(sent) | unnoted == json.loads(original) | unnoted)

"""Runs an unmutated `twinstep` against a faulty engine, up to the first finding."""

import json
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from uniform import Uniform

SHORT_RUN = {
    "route": 2000,
    "contact": 2000,
    "battle": 300,
    "reloaded-battle": 100,
    "march": 1000,
    "skirmish-route": 2000,
    "skirmish": 300,
}
"""How many cases a slow port can afford. They are the first of the default run."""

HASTY, PATIENT = "200ms", "10s"
"""Many faults hang, so the time-out is short. A finding that does not recur may be no more than a
busy machine, and its run is repeated with the long one."""

LIMITED = ["prlimit", f"--data={2 << 30}", "--core=0", "--"]
"""A fault may grow a list for ever."""


class Subject(Protocol):
    """A program that speaks the engine protocol."""

    def command(self) -> list[str]: ...


@dataclass(frozen=True)
class Catch:
    """The first case that shows a fault."""

    kind: str
    cases: int
    """How many cases of the kind were run, that one included."""
    finding: str


class Gate:
    """The gate, fed by its own generators or by the uniform one."""

    def __init__(self, twinstep: Path, seed: str | None = None) -> None:
        self.twinstep = twinstep
        self.seed = ["--seed", seed] if seed else []

    def check(self, subject: Subject, kind: str, cases: int | None = None) -> Catch | None:
        count = ["--cases", str(cases)] if cases else []
        return self._run(["check", "--kind", kind, *count, *self.seed], subject)

    def short_check(self, subject: Subject, kinds: tuple[str, ...]) -> Catch | None:
        return next(filter(None, (self.check(subject, it, SHORT_RUN[it]) for it in kinds)), None)

    def generate(self, kind: str, cases: int) -> list[str]:
        """The first cases of a check, without their twins and echoes."""
        command = [str(self.twinstep), "generate", "--kind", kind, "--cases", str(cases)]
        run = subprocess.run([*command, *self.seed], capture_output=True, text=True, check=True)
        return run.stdout.splitlines()

    def replay(self, subject: Subject, files: list[Path]) -> Catch | None:
        return next(filter(None, (self._run(["replay", str(it)], subject) for it in files)), None)

    def _run(self, arguments: list[str], subject: Subject, timeout: str = HASTY) -> Catch | None:
        with tempfile.TemporaryDirectory() as out:
            command = [str(self.twinstep), *arguments, "--engine", shlex.join(subject.command())]
            command += ["--fail-fast", "--no-shrink", "--json", "--jobs=1", f"--timeout={timeout}"]
            run = subprocess.run(
                [*LIMITED, *command], cwd=out, capture_output=True, text=True, check=False
            )
        findings = json.loads(run.stdout or "{}").get("findings")
        if findings:
            first = min(findings, key=lambda finding: finding["index"])
            if first["recurrence"] == "flaky" and timeout == HASTY:
                return self._run(arguments, subject, PATIENT)
            return Catch(first["kind"], first["index"] + 1, first["field"])
        if run.returncode:
            raise SystemExit(f"{shlex.join(command)} failed with no finding:\n{run.stderr}")
        return None


def write_uniform_cases(folder: Path, kind: str) -> Path:
    """A file with a short run of uniform cases."""
    file = folder / f"uniform-{kind}.jsonl"
    cases = (Uniform(kind, index).case for index in range(SHORT_RUN[kind]))
    file.write_text("".join(json.dumps(case) + "\n" for case in cases))
    return file

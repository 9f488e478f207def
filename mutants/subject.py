"""Builds faulty engines, in a scratch copy of the crates, and keeps them for the next run.

A build for each fault would take hours. So all the faults of a group go into one build: each
function's body becomes a `match` on an environment variable, with a faulty copy in each arm (mutant
schemata). A fault whose own arm does not compile is unviable. One that cannot be switched on at run
time, such as a fault in a constant, is built alone.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from faults import HERE, ROOT, Fault, digest

SWITCH = """
#[inline]
pub(crate) fn fault() -> usize {
    static FAULT: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::env::var("FAULT").unwrap().parse().unwrap());
    *FAULT
}
"""

LINTS = "-Awarnings -Aarithmetic_overflow -Aunconditional_panic"
"""Not `--cap-lints`: a lint is all that stops an endless loop in a constant."""

Line = tuple[str, int]
"""A file, and a line of it."""


@dataclass(frozen=True)
class Subject:
    """A program that speaks the engine protocol."""

    program: Path
    fault_number: int
    """Which of the program's faults is on. 0 is none."""

    def command(self) -> list[str]:
        return ["env", "RUST_BACKTRACE=0", f"FAULT={self.fault_number}", str(self.program)]


@cache
def fingerprint(crate: str) -> str:
    """A hash of the files that decide what a subject of this crate does."""
    patterns = [f"{crate}/src/**/*.*", "mutants/subject/Cargo.toml", "mutants/subject/main.rs"]
    if crate == "engine":
        patterns += ["src/laws/*/adapter.rs", "src/laws/*/adapter/*.rs"]
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    return digest(*(path.read_bytes() for path in paths))


class Workshop:
    """A scratch copy of the sources, and the programs that have been built from it."""

    def __init__(self, folder: Path, faults: list[Fault]) -> None:
        self.tree, self.target = folder / "tree", folder / "target"
        self.programs = folder / "programs"
        self.programs.mkdir(parents=True, exist_ok=True)
        self.faults = faults
        self.is_copied = False

    def subject(self, fault: Fault) -> Subject | None:
        """The engine with this fault, or `None` if that does not compile."""
        peers = [it for it in self.faults if it.body and it.build == fault.build]
        batch = peers if fault.body else [fault]
        what = (f"{it.name} {it.replacement}" for it in batch)
        program = self.programs / digest(fingerprint(fault.crate), *what)
        contents = program.with_suffix(".json")
        if not contents.exists():
            print(f"building {len(batch)} of the faults of {fault.group}", file=sys.stderr)
            built = self._build_together(batch) if fault.body else self._build_alone(fault)
            if built:
                shutil.copy(self.target / "release/subject", program)
            contents.with_suffix(".partial").write_text(json.dumps([it.name for it in built]))
            contents.with_suffix(".partial").replace(contents)
        names = json.loads(contents.read_text())
        return Subject(program, names.index(fault.name) + 1) if fault.name in names else None

    def sound_subject(self, fault: Fault) -> Subject:
        """The build of this fault's group, with no fault on."""
        peers = (it for it in self.faults if it.body and it.build == fault.build)
        return Subject(next(filter(None, map(self.subject, peers))).program, 0)

    def _build_alone(self, fault: Fault) -> list[Fault]:
        text = (ROOT / fault.file).read_text()
        self._write({fault.file: fault.applied(text, (0, len(text)))})
        return [] if self._errors("build", fault.crate) else [fault]

    def _build_together(self, faults: list[Fault]) -> list[Fault]:
        """Leaves out whatever the compiler objects to until the rest builds, and gives the rest."""
        faults, crate = sorted(faults, key=lambda it: (it.file, it.body)), faults[0].crate
        while True:
            texts, arms = _switched(faults)
            self._write(texts)
            errors = self._errors("check", crate) or self._errors("build", crate)
            if not errors:
                return faults
            unviable = {arms[line] for line in errors if line in arms}
            if not unviable:
                raise SystemExit(f"no fault accounts for the errors at {errors} in {self.tree}")
            faults = [it for it in faults if it not in unviable]

    def _write(self, faulty: dict[str, str]) -> None:
        """Makes the copy true but for these files, and touches no file that is already right."""
        if not self.is_copied:
            shutil.rmtree(self.tree, ignore_errors=True)
            for part in ("engine", "observe", "reference", "src", "mutants/subject"):
                ignore = shutil.ignore_patterns("target")
                shutil.copytree(ROOT / part, self.tree / part, False, ignore, shutil.copy)
            shutil.copy(ROOT / "Cargo.toml", self.tree)
            shutil.copy(ROOT / "Cargo.lock", self.tree / HERE.name / "subject")
            self.is_copied = True
        for file in {it.file for it in self.faults} | {"engine/src/lib.rs", "reference/src/lib.rs"}:
            text = faulty.get(file) or (ROOT / file).read_text()
            # Every arm of a caller would hold every arm of its callee.
            text = text.replace("#[inline(always)]", "")
            text += SWITCH if file.endswith("/lib.rs") else ""
            if text != (self.tree / file).read_text():
                (self.tree / file).write_text(text)

    def _errors(self, verb: str, crate: str) -> list[Line]:
        command = ["cargo", verb, "--release", "--message-format=json", "--quiet"]
        command += ["--features=engine"] if crate == "engine" else []
        env = os.environ | {"CARGO_TARGET_DIR": str(self.target), "RUSTFLAGS": LINTS}
        folder = self.tree / HERE.name / "subject"
        build = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, text=True, check=False
        )
        messages = (json.loads(line).get("message") for line in build.stdout.splitlines())
        errors = [
            (span["file_name"].removeprefix(f"{self.tree}/"), span["line_start"])
            for message in messages
            if message and message["level"] == "error"
            for span in message["spans"]
            if span["is_primary"]
        ]
        if build.returncode and not errors:
            raise SystemExit(f"cargo failed in {folder}:\n{build.stderr}")
        return errors


def _switched(faults: list[Fault]) -> tuple[dict[str, str], dict[Line, Fault]]:
    """The files with a switch in each function, and the fault in whose arm each line lies."""
    texts: dict[str, str] = {}
    arms: dict[Line, Fault] = {}
    for file, in_file in groupby(enumerate(faults, 1), key=lambda pair: pair[1].file):
        text, out, done = (ROOT / file).read_text(), "", 0
        for body, in_function in groupby(in_file, key=lambda pair: pair[1].body):
            assert body is not None
            numbered = list(in_function)
            # Every closure has a type of its own, so iterators meet only in a box.
            is_iterator = "-> impl Iterator" in text[text.rindex("fn ", 0, body[0]) : body[0]]
            arm = "Box::new({ BODY }) as Box<dyn Iterator<Item = _>>" if is_iterator else "{ BODY }"
            # The true body comes first, so that it settles the type and an arm takes the blame.
            own = f"({numbered[0][0]}..={numbered[-1][0]})"
            out += text[done : body[0]]
            out += f" match crate::fault() {{ _on if !{own}.contains(&_on) => "
            out += arm.replace("BODY", text[slice(*body)]) + ",\n"
            for number, fault in numbered:
                first = out.count("\n") + 1
                out += f"{number} => {arm.replace('BODY', fault.applied(text, body))},\n"
                arms |= {(file, line): fault for line in range(first, out.count("\n") + 1)}
            out += "_ => unreachable!() }"
            done = body[1]
        texts[file] = out + text[done:]
    return texts, arms

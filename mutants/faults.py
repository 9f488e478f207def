"""The faults to measure: the mutants that cargo-mutants lists, and the mistakes in scale.toml."""

import hashlib
import json
import re
import shutil
import subprocess
import tempfile
import tomllib
from collections import Counter
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
CARGO_MUTANTS_VERSION = "27.1.0"

OFF_BY_ONE = {"lt": "le", "le": "lt", "gt": "ge", "ge": "gt"}
"""The reference's comparison functions, each with the one that differs from it only at equality."""

Span = tuple[int, int]


@dataclass(frozen=True)
class Fault:
    """One piece of a file, replaced."""

    group: str
    name: str
    """The function and the faulty line. It has no line number, so it outlives edits elsewhere."""
    file: str
    span: Span
    replacement: str
    body: Span | None
    """The statements of the function that holds it, if a switch can be put round them."""
    kinds: tuple[str, ...]
    """The kinds of case that may show it, in the order in which to try them."""

    @property
    def crate(self) -> str:
        return self.file.split("/")[0]

    @property
    def build(self) -> tuple[str, str]:
        """Faults for which this is equal are built into one program."""
        return self.group, self.crate

    def applied(self, text: str, within: Span) -> str:
        return text[within[0] : self.span[0]] + self.replacement + text[self.span[1] : within[1]]


def config(name: str) -> dict[str, Any]:
    return tomllib.loads((HERE / name).read_text())


def digest(*parts: str | bytes) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hasher.hexdigest()[:24]


def all_faults() -> list[Fault]:
    """Every group's mutants, and then the mistakes of scale."""
    listed = _list_mutants()
    faults = []
    for group, settings in config("groups.toml")["groups"].items():
        faults += _numbered(_mutants(group, settings["files"], listed))
    return faults + [_mistake(entry, listed) for entry in config("scale.toml")["mistakes"]]


def _list_mutants() -> list[dict[str, Any]]:
    command = ["cargo", "mutants"]
    version = subprocess.run([*command, "--version"], capture_output=True, text=True, check=False)
    if version.stdout.split()[-1:] != [CARGO_MUTANTS_VERSION]:
        raise SystemExit(f"run: cargo install --locked cargo-mutants@{CARGO_MUTANTS_VERSION}")
    # A call of `compared` only tells the observer. Macros such as `note!` are never mutated.
    command += ["--list", "--json", "--no-config", "--skip-calls=compared"]
    command += ["--package", "twinstep-reference", "--package", "twinstep-engine"]
    with tempfile.TemporaryDirectory() as copy:
        ignore = shutil.ignore_patterns("target", ".*")
        shutil.copytree(ROOT, copy, ignore=ignore, dirs_exist_ok=True)
        # cargo-mutants passes over every function called `new`, and some of those are law.
        for path in Path(copy).glob("*/src/**/*.rs"):
            path.write_text(path.read_text().replace("fn new(", "fn NEW("))
        output = subprocess.check_output(command, cwd=copy, text=True).replace("::NEW", "::new")
    listed: list[dict[str, Any]] = json.loads(output)
    for mutant in listed:
        lines = (ROOT / mutant["file"]).read_text().split("\n")
        mutant["span"] = tuple(
            sum(len(line) + 1 for line in lines[: end["line"] - 1]) + end["column"] - 1
            for end in (mutant["span"]["start"], mutant["span"]["end"])
        )
    return listed + _off_by_one_mutants(listed)


def _off_by_one_mutants(listed: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A mutant for each use of `lt` and its kin. cargo-mutants can only change all uses at once."""
    functions = {(it["file"], it["span"]): it for it in listed if it["genre"] == "FnValue"}
    use = re.compile(rf"\b({'|'.join(OFF_BY_ONE)})(?=\((self\.)?observer|, &[A-Z])")
    mutants = []
    for (file, body), function in functions.items():
        if file.startswith("reference/"):
            for found in use.finditer((ROOT / file).read_text(), *body):
                replacement = f"crate::report::{OFF_BY_ONE[found[1]]}"
                change = {"genre": "OffByOne", "span": found.span(), "replacement": replacement}
                mutants.append(function | change)
    return mutants


def _body(file: str, span: Span, listed: list[dict[str, Any]]) -> Span | None:
    """The outermost function body round a span. A mutant of a function's value spans its body."""
    bodies = [it["span"] for it in listed if it["file"] == file and it["genre"] == "FnValue"]
    body: Span | None = min(
        (it for it in bodies if it[0] <= span[0] and span[1] <= it[1]), default=None
    )
    if body is None:
        return None
    before = (ROOT / file).read_text()[: body[0]]
    signature = before[before.rindex("\n", 0, before.rindex("fn ")) :]
    return None if re.search(r"const fn|-> impl (?!Iterator)", signature) else body


def _mutants(group: str, files: dict[str, list[str]], listed: list[dict[str, Any]]) -> list[Fault]:
    faults, not_law = [], re.compile("|".join(config("groups.toml")["not_law"]))
    for mutant in listed:
        file, span = mutant["file"], mutant["span"]
        kinds = next((kinds for glob, kinds in files.items() if fnmatch(file, glob)), None)
        if kinds and not not_law.search(mutant["name"]):
            body = _body(file, span, listed)
            fault = Fault(group, "", file, span, mutant["replacement"], body, tuple(kinds))
            faults.append(replace(fault, name=_name(fault, mutant)))
    return faults


def _name(fault: Fault, mutant: dict[str, Any]) -> str:
    text = (ROOT / fault.file).read_text()
    line = (text.rfind("\n", 0, fault.span[0]) + 1, text.index("\n", fault.span[1]))
    marked = replace(fault, replacement=f"«{fault.replacement}»")
    change = " ".join(marked.applied(text, line).split())
    if mutant["genre"] in ("MatchArm", "StructField"):
        change = mutant["name"].split(": ", 1)[1]
    function = (mutant["function"] or {}).get("function_name", "const")
    return f"{fault.file.replace('/src/', '/').removesuffix('.rs')}: {function}: {change}"


def _numbered(faults: list[Fault]) -> list[Fault]:
    """Tells apart faults in lines that read the same."""
    seen: Counter[str] = Counter()
    numbered = []
    for fault in faults:
        seen[fault.name] += 1
        suffix = f" #{seen[fault.name]}" if seen[fault.name] > 1 else ""
        numbered.append(replace(fault, name=fault.name + suffix))
    return numbered


def _mistake(entry: dict[str, Any], listed: list[dict[str, Any]]) -> Fault:
    name, file, right = entry["name"], entry["file"], entry["right"]
    text = (ROOT / file).read_text()
    if text.count(right) != 1:
        raise SystemExit(f"scale.toml, {name}: {file} must hold `{right}` exactly once")
    span = (text.index(right), text.index(right) + len(right))
    body = _body(file, span, listed)
    return Fault("scale", name, file, span, entry["wrong"], body, tuple(entry["kinds"]))

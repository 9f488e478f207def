"""What has been measured so far, and the report on it.

Each measurement is a file, named by a hash of all that it depends on. So a run resumes where it was
stopped, an edit makes stale only what it should, and shards merge by copying files.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median_low
from typing import Literal

from faults import HERE, Fault, config, digest
from gate import Catch
from subject import fingerprint

Run = Literal["short", "default", "uniform"]
Result = Catch | Literal["missed", "unviable"]


class Results:
    """A folder of measurements."""

    def __init__(self, folder: Path, gate_fingerprint: str) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.generators = {
            "short": gate_fingerprint,
            "default": gate_fingerprint,
            "uniform": digest((HERE / "uniform.py").read_bytes()),
        }

    def get(self, fault: Fault, run: Run) -> Result | None:
        file = self._file(fault, run)
        if not file.exists():
            return None
        result: Result | dict[str, str] = json.loads(file.read_text())["result"]
        return Catch(**result) if isinstance(result, dict) else result  # type: ignore[arg-type]

    def put(self, fault: Fault, run: Run, result: Result) -> None:
        plain = asdict(result) if isinstance(result, Catch) else result
        partial = self._file(fault, run).with_suffix(".partial")
        partial.write_text(json.dumps({"fault": fault.name, "run": run, "result": plain}))
        partial.replace(self._file(fault, run))

    def catch(self, fault: Fault) -> Catch | None:
        """Where the gate first catches the fault, if it does."""
        results = (self.get(fault, "short"), self.get(fault, "default"))
        return next((it for it in results if isinstance(it, Catch)), None)

    def _file(self, fault: Fault, run: Run) -> Path:
        what = (fault.name, fault.replacement, *fault.kinds, fingerprint(fault.crate))
        return self.folder / f"{digest(run, self.generators[run], *what)}.json"


def explained() -> dict[str, str]:
    """The listed survivors, each with its sort."""
    entries = config("survivors.toml")["survivors"]
    return {name: entry["sort"] for entry in entries for name in entry["faults"]}


def report(faults: list[Fault], results: Results) -> bool:
    """Prints the tables. Gives whether all is measured, and the survivors are as listed."""
    listed = explained()
    unmeasured = [it for it in faults if results.get(it, "short") is None]
    viable = [it for it in faults if results.get(it, "short") not in (None, "unviable")]
    _print_scores(viable, results, listed)
    _print_speeds([it for it in viable if it.group != "scale"], results)
    _print_mistakes([it for it in viable if it.group == "scale"], results)

    problems = [f"not yet measured: {len(unmeasured)} faults"] if unmeasured else []
    for fault in viable:
        if results.catch(fault) and fault.name in listed:
            problems.append(f"caught, but listed as a survivor: {fault.name}")
        elif not results.catch(fault) and fault.name not in listed:
            problems.append(f"unexplained survivor: {fault.name}")
    print("\n".join(problems) or "Every survivor is explained.")
    return not problems


def print_table(head: list[str], rows: list[list[object]]) -> None:
    if rows:
        table: list[Sequence[object]] = [head, ["---"] * len(head), *rows]
        for row in table:
            print("|", " | ".join(f"{it:,}" if isinstance(it, int) else str(it) for it in row), "|")
        print()


def _print_scores(faults: list[Fault], results: Results, listed: dict[str, str]) -> None:
    sorts = sorted(set(listed.values()))
    rows: list[list[object]] = []
    for group in dict.fromkeys(it.group for it in faults):
        own = [it for it in faults if it.group == group]
        survivors = [listed.get(it.name) for it in own if not results.catch(it)]
        soon = sum(isinstance(results.get(it, "short"), Catch) for it in own)
        counts = [survivors.count(sort) for sort in [*sorts, None]]
        rows.append([group, len(own), len(own) - len(survivors), soon, *counts])
    print_table(["Faults", "Viable", "Caught", "In a short run", *sorts, "Unexplained"], rows)


def _print_speeds(faults: list[Fault], results: Results) -> None:
    """Cases to the first catch, by the kind that catches. A miss counts as more than any catch."""
    pairs: dict[tuple[str, str], list[tuple[Catch, Result]]] = defaultdict(list)
    for fault in faults:
        catch, uniform = results.catch(fault), results.get(fault, "uniform")
        if catch and uniform:
            pairs[fault.group, catch.kind].append((catch, uniform))
    rows: list[list[object]] = []
    for (group, kind), both in sorted(pairs.items()):
        ours = [float(catch.cases) for catch, _ in both]
        theirs = [it.cases if isinstance(it, Catch) else float("inf") for _, it in both]
        misses = theirs.count(float("inf"))
        rows.append([group, kind, len(both), _spread(ours), _spread(theirs), misses])
    head = ["Faults", "Kind", "Caught", "Median, 90%, worst", "The same, uniform", "Uniform misses"]
    print_table(head, rows)


def _spread(counts: list[float]) -> str:
    marks = [median_low(counts), sorted(counts)[len(counts) * 9 // 10], max(counts)]
    return " / ".join("missed" if it == float("inf") else f"{it:,.0f}" for it in marks)


def _print_mistakes(faults: list[Fault], results: Results) -> None:
    def cell(result: Result | None) -> str:
        if isinstance(result, Catch):
            return f"{result.kind} {result.cases:,}"
        return result or "not run"

    rows: list[list[object]] = [
        [it.name, cell(results.catch(it) or "missed"), cell(results.get(it, "uniform"))]
        for it in faults
    ]
    print_table(["Mistake of scale", "First catch", "Uniform"], rows)

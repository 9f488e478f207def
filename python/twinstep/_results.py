"""What a check, a replay or an audit found."""

from dataclasses import dataclass
from functools import cached_property
from json import loads
from pathlib import Path
from typing import Any

from ._tagged import untagged


@dataclass(frozen=True, repr=False)
class _Found:
    json: dict[str, Any]
    """Every field, as the command's `--json` prints it."""

    @property
    def summary(self) -> str:
        """What is wrong, in a line."""
        return str(self.json["summary"])

    @property
    def field(self) -> str:
        """The first field that differs."""
        return str(self.json["field"])

    @property
    def category(self) -> str:
        """Its class, such as "divergence", "crash" or "miss"."""
        return str(self.json["class"])

    @property
    def count(self) -> int:
        """How often it was seen."""
        return int(self.json["count"])

    @property
    def file(self) -> Path | None:
        """Where it is saved."""
        return None if self.json["file"] is None else Path(self.json["file"])

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary}>"


class Finding(_Found):
    """One bug, with the smallest case found that shows it."""

    @cached_property
    def case(self) -> dict[str, Any]:
        """That case. If the bug needs earlier cases too, they are in `file`."""
        saved: dict[str, Any] | None = self.json["case"]
        if saved is None:
            saved = {} if self.file is None else _last_document(self.file)
        case: dict[str, Any] = untagged(saved if "kind" in saved else saved.get("case", saved))
        return case

    @property
    def kind(self) -> str:
        """The kind of the case."""
        return str(self.json["kind"])

    @property
    def twin(self) -> str | None:
        """For a simulation, the twin that shows it, such as "rollback"."""
        return None if "twin" not in self.json else str(self.json["twin"])

    @property
    def page(self) -> Path | None:
        """The HTML page that shows the case with both outcomes."""
        return None if self.json["page"] is None else Path(self.json["page"])

    @property
    def explanation(self) -> str:
        """The reference's working for what differs."""
        return "\n".join(self.json["explanation"])

    @property
    def traceback(self) -> str:
        """After an exception or a hang, where the function was. For a program, its last output."""
        return str(self.json["stderr"])


class AuditFinding(_Found):
    """The misses of a log that have one cause."""

    @property
    def cause(self) -> str:
        """The part of the law that is to blame."""
        return str(self.json["cause"])

    @property
    def tick(self) -> int:
        """The tick of the first."""
        return int(self.json["tick"])


def _last_document(file: Path) -> dict[str, Any]:
    text = file.read_text(encoding="utf-8")
    document: dict[str, Any] = loads(text.splitlines()[-1] if file.suffix == ".jsonl" else text)
    return document


@dataclass(frozen=True, repr=False)
class _Verdict:
    status: int
    """The command's exit status: 0 agreed, 1 diverged, 3 too little was verified."""
    text: str
    """The report: the findings, and the verdict last."""
    json: dict[str, Any]
    """Every field, as the command's `--json` prints it."""

    @property
    def agreed(self) -> bool:
        """Whether it passed. With no findings it can still fail, if too little was compared."""
        return self.status == 0

    def assert_agreed(self) -> None:
        """Raises `AssertionError` with the report, unless it passed."""
        __tracebackhide__ = True
        if not self.agreed:
            raise AssertionError(f"{self.text.splitlines()[-1]}\n\n{self.text}")

    def __bool__(self) -> bool:
        return self.agreed

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.text.splitlines()[-1]}>"


class Result(_Verdict):
    """The result of `check` or `replay`. It is true if it passed."""

    @cached_property
    def findings(self) -> list[Finding]:
        """The distinct bugs."""
        return list(map(Finding, self.json["findings"]))

    @property
    def compared(self) -> int:
        """How many cases were compared, twins included."""
        return int(self.json["compared"])

    @property
    def unsupported(self) -> int:
        """How many cases the engine declined."""
        return int(self.json["unsupported"])


class AuditResult(_Verdict):
    """The result of `audit`. It is true if it passed."""

    @cached_property
    def findings(self) -> list[AuditFinding]:
        """The groups of misses, the largest first."""
        return list(map(AuditFinding, self.json["findings"]))

    @property
    def judged(self) -> int:
        """How many unit-ticks were judged: one unit in one tick each."""
        return int(self.json["judged"])

    @property
    def exact(self) -> int:
        """How many of those are as the law has them."""
        return int(self.json["exact"])

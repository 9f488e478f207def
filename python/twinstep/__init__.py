"""An exact engine for Clash Royale's movement, and a gate that holds other engines to its law.

`World` is one battle and `Batch` is thousands. `check` compares your engine with the reference.
"""

from typing import TYPE_CHECKING

from . import _native
from ._errors import InputError, Unsupported, Unverified
from ._events import MODES, MOVERS
from ._function import Function, batched
from ._harness import KINDS, audit, check, generate, replay, run
from ._results import AuditFinding, AuditResult, Finding, Result
from ._simulation import Simulation
from ._world import TOWERS, Building, Route, Rules, Unit, World

__version__ = _native.VERSION

__all__ = [
    "KINDS",
    "MODES",
    "MOVERS",
    "TOWERS",
    "AuditFinding",
    "AuditResult",
    "Batch",
    "Building",
    "Finding",
    "Function",
    "InputError",
    "Result",
    "Route",
    "Rules",
    "Simulation",
    "Unit",
    "Unsupported",
    "Unverified",
    "World",
    "audit",
    "batched",
    "check",
    "generate",
    "replay",
    "run",
]

if TYPE_CHECKING:
    from ._batch import Batch
else:

    def __getattr__(name: str) -> type:
        # Only a batch needs NumPy, whose import would slow every start of the command.
        if name == "Batch":
            from ._batch import Batch

            return Batch
        raise AttributeError(f"module 'twinstep' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

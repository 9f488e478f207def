"""The package's exceptions."""


class InputError(ValueError):
    """An argument, a case or a file was refused. `field` names the argument or field, if one."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class Unverified(RuntimeError):
    """No outcome or case could be had, as when a reference does not start."""


class Unsupported(Exception):
    """Raise this in your engine for a case that it does not cover. Such cases are counted."""

"""The exception for a failed call."""

from __future__ import annotations

from typing import Any

from .types import Diagnostic


class MirdError(Exception):
    """A call that the daemon refused. `kind` is the protocol's name for the cause, or `http` below JSON-RPC."""

    def __init__(self, message: str, code: int, data: Any = None) -> None:
        data = data if isinstance(data, dict) else {}
        self.code = code
        self.kind: str = data.get("kind", "http" if code > 0 else "protocol")
        self.suggestion: str | None = data.get("suggestion")
        self.diagnostics: list[Diagnostic] = data.get("diagnostics", [])
        super().__init__("\n".join([message, *map(excerpt, self.diagnostics)]).rstrip())


def excerpt(diagnostic: Diagnostic) -> str:
    """The line that a diagnostic is about, with a caret under its column."""
    if "excerpt" not in diagnostic:
        return ""
    return f"{diagnostic['excerpt']}\n{'^':>{diagnostic.get('column', 1)}}"

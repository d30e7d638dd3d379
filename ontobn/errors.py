"""The root error, and the kinds that every layer raises."""

from pathlib import Path


class OntobnError(Exception):
    """Something is wrong with the input. The message says what, and how to go on."""


class FileError(OntobnError):
    """A file cannot be read or written."""

    def __init__(self, path: str | Path, reason: str, *, line: int | None = None) -> None:
        super().__init__(f"{path}{f', line {line}' if line else ''}: {reason}")
        self.path = path
        self.reason = reason
        self.line = line


class LimitError(OntobnError):
    """The input is past one of the limits in docs/limits.md."""

    def __init__(self, subject: str, *, limit: int, unit: str, way_out: str) -> None:
        super().__init__(f"{subject} is past the limit of {limit:,} {unit}. {way_out}")
        self.subject = subject
        self.limit = limit
        self.unit = unit

"""Printing: results to stdout, notes and progress to stderr."""

import io
import logging
import re
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ontobn.cli.flags import as_flag
from ontobn.messages import Message, joined, rendered
from ontobn.runtime import LASTING, progress

_PATIENCE = 1.0
"""Seconds of work after which progress is shown."""

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # A label must not steer the terminal.


class _Progress(logging.Handler):
    """Shows the stage of work that has gone on for a while: a spinner on a terminal, else a line."""

    def __init__(self) -> None:
        super().__init__()
        self._stage: str | None = None
        self._timer: threading.Timer | None = None
        self._spinner: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        if hasattr(record, LASTING):
            note(record.msg if isinstance(record.msg, Message) else record.getMessage())
            return
        self._stage = _CONTROL.sub(" ", record.getMessage())
        if self._spinner:
            self._show()
        elif not (self._timer and self._timer.is_alive()):
            self._timer = threading.Timer(_PATIENCE if sys.stderr.isatty() else 3 * _PATIENCE, self._show)
            self._timer.daemon = True
            self._timer.start()

    def clear(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._spinner:
            self._spinner.stop()
        self._timer = self._spinner = None

    def _show(self) -> None:
        if not sys.stderr.isatty():
            print(f"{self._stage} ...", file=sys.stderr)
            return
        from rich.console import Console
        from rich.text import Text

        self._spinner = self._spinner or Console(stderr=True).status("")
        self._spinner.update(Text(self._stage or ""))
        self._spinner.start()


_progress = _Progress()


@contextmanager
def console() -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe its local code page, which lacks most letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    progress.setLevel(logging.INFO)
    progress.propagate = False
    progress.addHandler(_progress)
    try:
        yield
    finally:
        progress.removeHandler(_progress)
        _progress.clear()


def show(lines: str | Iterable[str]) -> None:
    text = lines if isinstance(lines, str) else joined("\n", lines)
    _progress.clear()
    print(_CONTROL.sub(" ", rendered(text, as_flag)), flush=True)


def note(text: str) -> None:
    _progress.clear()
    print(_CONTROL.sub(" ", rendered(text, as_flag)), file=sys.stderr)


def note_written(*paths: object) -> None:
    note(f"Wrote {', '.join(str(path) for path in paths if path)}")

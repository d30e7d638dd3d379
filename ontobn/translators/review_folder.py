"""A review in a workspace's `reviews/`: its sheet as it came, and a log with a line for each decision since.

So a key press writes a few bytes, however long the sheet. Both files are named by the hub and by a mark of this
review, so that no page can log a decision against another review's rows.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ontobn.errors import OntobnError
from ontobn.files import locked, read_stored, write_all
from ontobn.ontology.records import Sign


class Entered(NamedTuple):
    """All that a curator has entered for the suggestion at a place in the queue."""

    place: int
    accept: bool | None
    is_reversed: bool
    level: int | None
    sign: Sign | None
    lag: int


class ReviewFolder:
    """The one review that a workspace keeps for a hub."""

    def __init__(self, workspace: Path, hub: str) -> None:
        self._folder = workspace / "reviews"
        self._name = hashlib.sha256(hub.encode(errors="backslashreplace")).hexdigest()[:16]

    def sheet(self) -> Path | None:
        return next(self._folder.glob(f"{self._name}-*.csv"), None)

    def keep(self, content: str | bytes, notes: Iterable[str]) -> None:
        """In place of any earlier one."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        with locked(self._folder):
            earlier = self._files()
            sheet = self._folder / f"{self._name}-{os.urandom(6).hex()}.csv"
            write_all({sheet.with_suffix(".log"): json.dumps(list(notes)), sheet: content})
            for path in earlier:
                path.unlink(missing_ok=True)

    def discard(self) -> None:
        for path in self._files():
            path.unlink(missing_ok=True)

    def _files(self) -> list[Path]:
        return list(self._folder.glob(f"{self._name}-*"))


def read_log(sheet: Path) -> tuple[list[str], list[Entered]]:
    """The notes that came with a review, and what was entered. A line that a crash cut short is passed over."""
    notes, *lines = read_stored(_log_of(sheet)).splitlines()
    entered = []
    for line in lines:
        with suppress(ValueError):
            entered.append(Entered(*json.loads(line)))
    return json.loads(notes), entered


def log(sheet: Path, entered: Entered) -> None:
    with _log_of(sheet).open("a", encoding="utf-8") as stream:
        stream.write(f"\n{json.dumps(entered)}")


def _log_of(sheet: Path) -> Path:
    if not sheet.exists():
        raise OntobnError("This review has been closed or replaced in another window. Reload the page.")
    return sheet.with_suffix(".log")

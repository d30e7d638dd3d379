"""A workspace on disk: `ontobn-workspace/1`. See docs/workspace.md.

A file in `files/` is named by its content and never changes. An entry in `entries/` names its files, and is
replaced in one step after they are on the disk, so whatever is cut short leaves the entry as it was.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from ontobn.errors import FileError
from ontobn.extraction.terminologies import terminology_of
from ontobn.files import MemoryFile, locked, plain_name, read_stored, write_whole
from ontobn.ontology.syntax.documents import Document
from ontobn.reasoning.editing.journal import RecordedEdit
from ontobn.reasoning.recipe import Recipe
from ontobn.translators.validation import Constraint, Validator, parse_json_object

FORMAT = "ontobn-workspace/1"
Kind = Literal["hub", "recipe", "model"]
_MOST_VISITS = 50
_ENTRY = re.compile(r"[0-9a-f]{12}\.json")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+]+")
_DIGEST = re.compile("[0-9a-f]{64}")
_OUR_FILE = re.compile(r"[0-9a-f]{32}-.*|\.ontobn-[0-9a-f]{12}\.part")


class KeptFile(NamedTuple):
    """`digest` is the SHA-256 of its bytes."""

    name: str
    digest: Annotated[str, Constraint("a SHA-256 in hexadecimal", _DIGEST.fullmatch)]


class Origin(NamedTuple):
    """What a copy was taken of: digests of where that hub is, and of what it then held."""

    source: str
    content: str


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A hub, a recipe or a model in a workspace. Its `id` outlasts its `name`. `changed` is a time in UTC.

    `files` are as they came, the main one first. A hub has its `edits`, with the `versions` that the last few gave.
    A recipe names the `hub` that it was made on.
    """

    id: str
    kind: Kind
    name: str
    changed: Annotated[str, Constraint("a time as in ISO 8601", _TIME.fullmatch)]
    files: Annotated[tuple[KeptFile, ...], Constraint("a list of one file or more", len)] = field(repr=False)
    catalogs: tuple[KeptFile, ...] = field(default=(), repr=False)
    versions: tuple[KeptFile, ...] = field(default=(), repr=False)
    edits: tuple[RecordedEdit, ...] = field(default=(), repr=False)
    skipped_imports: tuple[str, ...] = field(default=(), repr=False)
    rebuilt: bool = field(default=False, repr=False)
    origin: Origin | None = field(default=None, repr=False)
    hub: str | None = field(default=None, repr=False)

    @property
    def can_undo(self) -> bool:
        return len(self.versions) > 1 or len(self.edits) == 1


class _Visits(NamedTuple):
    recipes: Mapping[str, Recipe]


_checked_entry, _checked_visits = Validator(Entry, closed=[Entry]), Validator(_Visits)


class WorkspaceFolder:
    """Nothing is made on the disk until something is kept. All that writes an entry is done while `changing`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._entries, self._files, self._visits = path / "entries", path / "files", path / "recent.json"

    def read(self) -> tuple[list[Entry], list[FileError]]:
        """The entries, the latest first; and why any others cannot be read."""
        entries, faults = [], []
        for path in self._entries.glob("*.json"):
            if _ENTRY.fullmatch(path.name):
                try:
                    entries.append(_checked_entry(_values(path) | {"id": path.stem}, path))
                except FileError as error:
                    if path.exists():
                        faults.append(error)
        return sorted(entries, key=lambda one: one.changed, reverse=True), faults

    def content(self, file: KeptFile) -> MemoryFile:
        content = MemoryFile(file.name, read_stored(self._path_of(file)))
        self._check(file, described(content).digest)
        return content

    def document(self, file: KeptFile) -> Document:
        """An import, which is read only if it is no large terminology."""
        document = Document(file.name, self._path_of(file), indexer=terminology_of)
        self._check(file, document.digest)
        return document

    def _check(self, file: KeptFile, digest: str) -> None:
        if digest != file.digest:
            raise FileError(
                self._path_of(file), "was damaged, or changed by another program, so it is not used."
            )

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One change at a time, after which the files that no entry names are removed."""
        self.make()
        with locked(self._entries):
            before = self._named_by(self.read()[0])
            yield
            self._sweep(before)

    def make(self) -> None:
        try:
            missing = [folder for folder in self.path.parents if not folder.exists()]
            for folder in (*reversed(missing), self.path, self._entries, self._files):
                folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise FileError(self.path, f"cannot be used as a workspace: {error.strerror}") from error

    def store(self, file: MemoryFile) -> KeptFile:
        write_whole(self._path_of(kept := described(file)), file.stored)
        return kept

    def write(self, entry: Entry) -> None:
        values = {key: one for key, one in _plain(asdict(entry)).items() if one and key != "id"}
        write_whole(self._entries / f"{entry.id}.json", _text(values))

    def remove(self, entry: Entry) -> None:
        (self._entries / f"{entry.id}.json").unlink(missing_ok=True)

    def recent(self) -> dict[str, Recipe]:
        """The recipe that each hub was last seen with, the latest last. It is a convenience, so a fault gives none."""
        with suppress(FileError):
            return dict(_checked_visits(_values(self._visits), self._visits).recipes)
        return {}

    def note_recent(self, hub: str, recipe: Recipe) -> None:
        earlier = [pair for pair in self.recent().items() if pair[0] != hub][-_MOST_VISITS:]
        recipes = {key: _plain(vars(one)) for key, one in (*earlier, (hub, recipe))}
        with suppress(FileError):
            self.make()
            write_whole(self._visits, _text({"recipes": recipes}), durable=False)

    def _path_of(self, file: KeptFile) -> Path:
        """Never with .gz at its end, which would have it compressed again."""
        name = plain_name(file.name.rpartition("/")[2]).encode("ascii", "ignore").decode()
        return self._files / f"{file.digest[:32]}-{re.sub(r'(?i)[.]gz$', '_gz', name)}"

    def _named_by(self, entries: Iterable[Entry]) -> set[str]:
        return {
            self._path_of(file).name for one in entries for file in (*one.files, *one.catalogs, *one.versions)
        }

    def _sweep(self, named_before: set[str]) -> None:
        """An unreadable entry may name any file. Then only those go that this change let go, and its text lacks."""
        entries, faults = self.read()
        used = self._named_by(entries)
        try:
            unread = b"".join(Path(fault.path).read_bytes() for fault in faults)
        except OSError:
            return
        for path in (*self._files.iterdir(), *self._entries.iterdir()):
            in_doubt = faults and (path.name not in named_before or path.name[:32].encode() in unread)
            if path.name not in used and _OUR_FILE.fullmatch(path.name) and not in_doubt:
                with suppress(OSError):
                    path.unlink()


def described(file: MemoryFile) -> KeptFile:
    return KeptFile(file.name, hashlib.sha256(file.stored).hexdigest())


def new_id() -> str:
    return os.urandom(6).hex()


def _values(path: Path) -> dict[str, Any]:
    values = parse_json_object(read_stored(path), path)
    if values.pop("format", None) != FORMAT:
        raise FileError(
            path, f"is not of the format {FORMAT}. A later version of ontobn may have written it."
        )
    return values


def _text(values: Mapping[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **values}, indent=1) + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, Mapping):
        return {key: _plain(one) for key, one in value.items()}
    return list(map(_plain, value)) if isinstance(value, tuple | list) else value

"""A record of the outputs that have no room for a checksum. It holds checksums and kinds, and nothing of the content.

It is kept apart from the cache, so that deleting the cache stops no script, and it outlasts upgrades.
Losing it loses no work: a file that is not on record is replaced only if that does no harm.
"""

import io
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO

from ontobn.errors import FileError
from ontobn.files import as_path, opened, write_whole

MAX_FILE_BYTES = 64 << 10
"""Entries are spread over 256 files. Past this size, one drops its older half."""
_HEAD = 4096
_BLOCK = 1 << 20


def folder() -> Path:
    if moved := os.environ.get("ONTOBN_STATE"):
        return as_path(moved)
    import platformdirs

    return platformdirs.user_state_path("ontobn", appauthor=False)


def record(path: Path, kind: str, content: bytes | IO[bytes]) -> None:
    """Note that we wrote this content, and that we wrote at this path."""
    stream = io.BytesIO(content) if isinstance(content, bytes) else content
    stream.seek(0)
    key = _head_key(stream.read(2 * _HEAD))
    stream.seek(0)
    _add(key, f"{_checksum(stream)} {kind}")
    _add(_path_key(path), kind)


def kinds_of_content(path: Path) -> list[str]:
    """The kinds of result as which we wrote what the file holds, anywhere and at any time, line ends aside."""
    with opened(path) as stream:
        if not (entries := _entries(_head_key(stream.read(2 * _HEAD)))):
            return []  # Somebody's huge table is not read through.
        stream.seek(0)
        checksum = _checksum(stream)
    return [kind for known, _, kind in (entry.partition(" ") for entry in entries) if known == checksum]


def last_kind_at(path: Path) -> str | None:
    """The kind that we last wrote at a path, unless the file has a new owner, such as a colleague."""
    entries = _entries(_path_key(path))
    return entries[-1] if entries else None


def _head_key(content: bytes) -> str:
    head = content[: 2 * _HEAD].replace(b"\r", b"")[:_HEAD]
    return f"{zlib.crc32(head):08x}-content"


def _path_key(path: Path) -> str:
    return f"{zlib.crc32(os.fsencode(path.resolve())):08x}-path-{path.stat().st_uid}"


def _checksum(stream: IO[bytes]) -> str:
    checksum = size = 0
    while block := stream.read(_BLOCK):
        block = block.replace(b"\r", b"")
        checksum, size = zlib.crc32(block, checksum), size + len(block)
    return f"{checksum:08x}-{size}"


def _file_for(key: str) -> Path:
    return folder() / f"outputs-{key[:2]}.txt"


def _lines(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="ascii", errors="replace").splitlines()
    except OSError:
        return []


def _entries(key: str) -> list[str]:
    return [line.removeprefix(f"{key} ") for line in _lines(_file_for(key)) if line.startswith(f"{key} ")]


def _add(key: str, entry: str) -> None:
    """One appended line, so that commands which run side by side need no lock."""
    if _entries(key)[-1:] == [entry]:
        return
    file = _file_for(key)
    with suppress(OSError, FileError):
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with file.open("ab") as stream:
            stream.write(f"{key} {entry}\n".encode())
        if file.stat().st_size > MAX_FILE_BYTES:
            lines = _lines(file)
            write_whole(file, "".join(f"{line}\n" for line in lines[len(lines) // 2 :]), durable=False)

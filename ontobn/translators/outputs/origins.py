"""Where an existing file came from: whether we wrote it, as what kind of result, and whether it has been changed."""

import csv
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ontobn.errors import OntobnError
from ontobn.files import format_suffix, opened, read_bytes
from ontobn.translators.outputs import checksums, kinds, layouts, records

TABLES = (".csv", ".tsv")
_GLANCE = 1 << 18


class Origin(NamedTuple):
    """The `kinds` of result that a file may be; none if it is not known to be ours.

    It is `verified` if a checksum shows it unchanged. `by_columns` marks a table that only its columns told.
    """

    kinds: Collection[str] = ()
    changed: bool = False
    by_columns: bool = False
    verified: bool = False


def origin_of(path: Path) -> Origin:
    """Only the ends of a file are read, unless they show it to be ours."""
    try:
        return _by_checksum(path) or _by_record(path) or _by_layout(path)
    except (OntobnError, OSError, ValueError, KeyError, csv.Error, zipfile.BadZipFile):
        return Origin()


def _by_checksum(path: Path) -> Origin | None:
    suffix = format_suffix(path)
    if suffix not in checksums.SUFFIXES:
        return None
    with opened(path) as stream:
        head = stream.read(_GLANCE)
        end = checksums.end_of(stream, suffix)
        stream.seek(max(0, end - _GLANCE))
        found = checksums.checksum_in(head + stream.read(_GLANCE))
    if not (found or layouts.kinds_of_opening(head)):
        return None
    content = b""
    if not found or found.value:  # A hub's mark has no value, and the hub may be too large to read whole.
        found = checksums.checksum_in(content := read_bytes(path))
    if not found:
        return None
    if found.value:
        intact = checksums.is_intact(content, suffix)
        return Origin([found.kind], changed=not intact, verified=intact)
    # A file that is not on record may still be a colleague's build, which git brought.
    verified = found.kind in records.kinds_of_content(path)
    return Origin([found.kind], changed=found.kind == kinds.EDITED, verified=verified)


def _by_record(path: Path) -> Origin | None:
    if known := records.kinds_of_content(path):
        return Origin(known, verified=True)
    kind = records.last_kind_at(path)
    # Beliefs may come from a backup.
    return Origin([kind], changed=True) if kind and kind != kinds.BELIEFS else None


def _by_layout(path: Path) -> Origin:
    suffix = format_suffix(path)
    with opened(path) as stream:
        if suffix == ".xlsx":
            return Origin(layouts.kinds_of_workbook(stream))
        if suffix == ".parquet":
            from pyarrow import parquet

            kind = layouts.kind_of_columns(parquet.read_schema(stream).names)
            return Origin([kind] if kind else (), by_columns=True)
        if suffix in TABLES:
            rows = layouts.text_rows(stream, suffix)
            header = next(rows, [])
            if not (kind := layouts.kind_of_columns(header)):
                return Origin()
            alike = [kind, kinds.PATHS] if kind == kinds.SKELETON else [kind]
            return Origin(alike, not layouts.rows_are_as_written(kind, header, rows), by_columns=True)
        found = layouts.kinds_of_opening(stream.read(_GLANCE))
    return _of_network(path) if found == kinds.NETWORKS else Origin(found)


def _of_network(path: Path) -> Origin:
    from ontobn.translators.networks.network_files import read_network

    kind = kinds.kind_of_network(read_network(path).network)
    if kind != kinds.SKELETON and b"ontobn_placeholder" in read_bytes(path):
        return Origin([kinds.SKELETON], changed=True)  # Numbers were typed over the placeholders.
    alike = {kinds.SKELETON: [kinds.PATHS], kinds.MODEL: [kinds.ELICITED]}
    return Origin([kind, *alike.get(kind, ())])

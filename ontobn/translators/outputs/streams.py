"""Making an output from one data frame after another, without holding them all."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, Protocol

import pyarrow as pa
from pyarrow import parquet

from ontobn.errors import LimitError
from ontobn.files import format_suffix
from ontobn.translators.frames.joining import joined_frames, some_lines
from ontobn.translators.outputs.replacing import LongOutput, Output
from ontobn.translators.outputs.results import outputs_of, savable
from ontobn.translators.tables.frames import write_delimited
from ontobn.translators.tables.writing import MAX_ROWS

STREAMED = (".csv", ".tsv", ".parquet")
_HELD_BYTES = 64 << 20
"""An output of no more is written like any other."""


class Sink(Protocol):
    def add(self, frame: Any) -> None: ...

    def output(self, attrs: Mapping[str, Any]) -> Output | LongOutput:
        """After the last frame. The `attrs` are those of them all."""


class Streamed:
    """A table that grows in a `spool`: a file with no name, so that nothing is left of it however the process ends."""

    def __init__(self, path: Path, kind: str, spool: IO[bytes]) -> None:
        self._suffix, self._kind, self._spool = format_suffix(path), kind, spool
        self._parquet: Any = None

    def add(self, frame: Any) -> None:
        if self._suffix != ".parquet":
            write_delimited(frame, self._suffix, self._spool, with_header=not self._spool.tell())
            return
        table = pa.Table.from_pandas(frame, preserve_index=False)
        if not self._parquet:
            self._parquet = parquet.ParquetWriter(self._spool, _widened(table.schema), store_schema=False)
            self._metadata = table.schema.metadata
        self._parquet.write_table(table.cast(self._parquet.schema))

    def output(self, attrs: Mapping[str, Any]) -> Output | LongOutput:
        if self._parquet:
            self._parquet.add_key_value_metadata(_metadata(self._parquet.schema, self._metadata, attrs))
            self.close()
        is_long = self._spool.tell() > _HELD_BYTES
        self._spool.seek(0)
        return LongOutput(self._spool, self._kind) if is_long else Output(self._spool.read(), self._kind)

    def close(self) -> None:
        if self._parquet:
            self._parquet.close()


class Gathered:
    """A workbook or a plot, which is made from all lines at once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._frames: list[Any] = []

    def add(self, frame: Any) -> None:
        self._frames.append(some_lines(frame, slice(None)))
        if sum(map(len, self._frames)) >= MAX_ROWS:
            raise LimitError(self._path.name, limit=MAX_ROWS - 1, unit="rows", way_out="Write .csv instead.")

    def output(self, attrs: Mapping[str, Any]) -> Output:
        return outputs_of(savable(joined_frames(self._frames, attrs)), self._path)[self._path]


def _widened(schema: Any) -> Any:
    """A later batch may have more categories than the first, or text where that has none."""

    def widened(kind: Any) -> Any:
        if pa.types.is_dictionary(kind):
            return pa.dictionary(pa.int32(), pa.string(), kind.ordered)
        return pa.string() if pa.types.is_null(kind) else kind

    return pa.schema((one.name, widened(one.type)) for one in schema)


def _metadata(schema: Any, first: Mapping[bytes, bytes], attrs: Mapping[str, Any]) -> dict[bytes, bytes]:
    """What pandas stores, and Arrow at the start, when the `attrs` are not yet known."""
    import base64

    text = json.dumps(attrs)
    described = {**json.loads(first[b"pandas"]), "attributes": json.loads(text)}
    own = {b"pandas": json.dumps(described).encode(), b"PANDAS_ATTRS": text.encode()}
    return {**own, b"ARROW:schema": base64.b64encode(schema.with_metadata(own).serialize())}

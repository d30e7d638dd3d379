"""One exported file as a stream of records, whatever its format, which is told by its content."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ontobn.decoding import decoded
from ontobn.errors import FileError, LimitError
from ontobn.files import MAX_STREAMED_BYTES, File, MemoryFile, check_streamable, path_of, stream_of
from ontobn.translators.literature import medline, pubmed_xml, ris
from ontobn.translators.literature.records import MalformedRecord, Record, SkippedRecord

MAX_RECORD = 64 << 20
_BLOCK = 16 << 20
_HEAD = 1 << 16
_DASHED_TAG = re.compile(r"(\n[A-Z][A-Z0-9 ]{3})[–—]")


class ExportFormat(NamedTuple):
    """A file has the format if its head has the `sign`. It is cut at each `boundary`, and then by `records_in`."""

    sign: re.Pattern[str]
    boundary: re.Pattern[str]
    records_in: Callable[[str], Iterator[str]]
    is_cut_short: Callable[[str, str], bool]
    read_record: Callable[[str], Record]


_FORMATS = [
    ExportFormat(one.SIGN, one.BOUNDARY, one.records_in, one.is_cut_short, one.read_record)
    for one in (medline, pubmed_xml, ris)
]


class NotAnExport(FileError):
    """The file is in none of the formats."""


def read_export(file: File) -> Iterator[Record | SkippedRecord]:
    name = str(path_of(file))
    faults: list[str] = []
    blocks = _text_blocks(file, name, faults)
    head = next(blocks, "")
    signs = [
        (found.start(), n) for n, one in enumerate(_FORMATS) if (found := one.sign.search(head, 0, _HEAD))
    ]
    if not signs:
        way_out = "In PubMed, choose Save and the format PubMed; elsewhere, export RIS with abstracts."
        fault = (
            faults[0] if faults else "is not in PubMed's format, PubMed XML or RIS" if head else "is empty"
        )
        raise NotAnExport(name, f"{fault}. {way_out}")
    form = _FORMATS[min(signs)[1]]
    previous, held, held_line = "", "", 1
    for line, text in _record_texts(chain([head], blocks), form, name):
        if held:
            yield _read(form, held, name, held_line)
        previous, held, held_line = held, text, line
    if faults or (held and form.is_cut_short(held, previous)):
        reason = faults[0] if faults else "the file is cut short"
        yield SkippedRecord(name, held_line, f"{reason} in this record, and any later ones are lost")
    elif held:
        yield _read(form, held, name, held_line)


def _read(form: ExportFormat, text: str, name: str, line: int) -> Record | SkippedRecord:
    try:
        return form.read_record(text)
    except MalformedRecord as error:
        return SkippedRecord(name, line, str(error))


def _record_texts(blocks: Iterable[str], form: ExportFormat, name: str) -> Iterator[tuple[int, str]]:
    """Each with the line on which it starts."""
    line = 1
    for stretch in _stretches(blocks, form.boundary, name):
        place = 0
        for text in form.records_in(stretch):
            body = text.lstrip()
            start = stretch.find(body[:200], place)
            yield line + stretch.count("\n", 0, start), body
            place = start + len(body)
        line += stretch.count("\n")


def _stretches(blocks: Iterable[str], boundary: re.Pattern[str], name: str) -> Iterator[str]:
    rest = ""
    for block in blocks:
        text, start = rest + block, 0
        for found in boundary.finditer(text, 1):
            yield text[start : found.start()]
            start = found.start()
        rest = text[start:]
        if len(rest) > MAX_RECORD:
            raise LimitError(f"A record of {name}", limit=MAX_RECORD, unit="characters", way_out="Remove it.")
    yield rest


def _text_blocks(file: File, name: str, faults: list[str]) -> Iterator[str]:
    """With LF line ends. Files that were joined end to end have byte-order marks inside."""
    rest = b""
    for block in _byte_blocks(file, name, faults):
        data = rest + block
        # A block ends between characters. UTF-16 has no byte that shows where, so it is decoded whole.
        cut = 0 if b"\0" in data[:100] else max(data.rfind(b"\n"), data.rfind(b">"), data.rfind(b" ")) + 1
        data, rest = data[:cut], data[cut:]
        if len(rest) > MAX_RECORD:
            way_out = "Save it as UTF-8."
            raise LimitError(name, limit=MAX_RECORD, unit="bytes of UTF-16 or of one word", way_out=way_out)
        if data:
            yield _text(data, name)
    if rest:
        yield _text(rest, name)


def _text(data: bytes, name: str) -> str:
    """A word processor leaves no-break spaces, and dashes after tags."""
    text = decoded(data, name).replace("\ufeff", "").replace("\xa0", " ")
    text = _DASHED_TAG.sub(r"\1-", text) if "–" in text or "—" in text else text
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _byte_blocks(file: File, name: str, faults: list[str]) -> Iterator[bytes]:
    """If gzip data breaks off, what came before is still given, and the fault is added to `faults`."""
    block, size = bytearray(), 0
    try:
        if not isinstance(file, MemoryFile):
            check_streamable(file)
        with stream_of(file) as stored:
            stream = gzip.GzipFile(fileobj=stored) if stored.peek(2).startswith(b"\x1f\x8b") else stored
            while piece := stream.read1(1 << 20):
                block += piece
                if (size := size + len(piece)) > MAX_STREAMED_BYTES:
                    unit = "bytes after decompression"
                    raise LimitError(name, limit=MAX_STREAMED_BYTES, unit=unit, way_out="Split the file.")
                if len(block) >= _BLOCK:
                    yield bytes(block)
                    block.clear()
    except EOFError:
        faults.append("the gzip data is cut short")
    except (gzip.BadGzipFile, zlib.error) as error:
        raise FileError(name, f"the gzip data is damaged ({error})") from error
    except OSError as error:
        raise FileError(name, error.strerror or str(error)) from error
    yield bytes(block)

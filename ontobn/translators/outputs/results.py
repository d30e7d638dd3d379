"""What a result must offer to be written, and the outputs that it gives for a path."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Protocol

from ontobn.errors import FileError
from ontobn.files import format_suffix
from ontobn.translators.outputs import kinds
from ontobn.translators.outputs.layouts import kind_of_columns
from ontobn.translators.outputs.replacing import Output

_CHARTS = (".svg", ".png", ".pdf")
_FRAME_KINDS = (kinds.FLAGS, kinds.PREDICTIONS, kinds.COURSES, kinds.RANKING, kinds.SAMPLE, kinds.CASES)


class Savable(Protocol):
    """A result that can be written. `_files` gives the content for a path, and for any file that goes beside it.

    It replaces only output of its own `_kind`, which is its class's name in words unless it says otherwise. It may
    also have the `_updates`, `_loss` and `_flow` of an `Output`.
    """

    SUFFIXES: ClassVar[Collection[str]]

    def _files(self, path: Path) -> Mapping[Path, str | bytes]: ...


class _Frame:
    SUFFIXES: ClassVar[Collection[str]] = (".csv", ".tsv", ".xlsx", ".parquet", ".html", *_CHARTS)

    def __init__(self, frame: Any) -> None:
        from ontobn.translators.tables.frames import with_named_index

        if not hasattr(frame, "attrs"):
            raise TypeError(f"A {type(frame).__name__} cannot be saved.")
        self._frame = frame = with_named_index(frame if hasattr(frame, "columns") else frame.to_frame())
        kind = kind_of_columns(frame.columns) or frame.attrs.get("kind")
        self._kind = kind if kind in _FRAME_KINDS else kinds.TABLE

    def _files(self, path: Path) -> Mapping[Path, str | bytes]:
        check_form(path, self._kind)
        if format_suffix(path) in _CHARTS:
            from ontobn.translators.pictures.plots.courses import course_chart

            return {path: course_chart(self._frame, format_suffix(path))}
        if format_suffix(path) != ".html":
            from ontobn.translators.tables.frames import frame_content

            return {path: frame_content(self._frame, format_suffix(path))}
        from ontobn.translators.reports.flag_report import to_flag_report

        return {path: to_flag_report(self._frame)}


def check_form(path: Path, kind: str) -> None:
    """That a data frame of this kind can be written to a path."""
    if format_suffix(path) in _CHARTS and kind != kinds.COURSES:
        raise FileError(path, "only the result of 'monitor' makes a plot.")
    if format_suffix(path) == ".html" and kind != kinds.FLAGS:
        raise FileError(path, "only the result of 'flag' makes an HTML report.")


def savable(result: Any) -> Savable:
    return result if hasattr(result, "_files") else _Frame(result)


def outputs_of(result: Savable, path: Path) -> dict[Path, Output]:
    kind = (
        getattr(result, "_kind", None) or " ".join(re.findall("[A-Z][a-z]*", type(result).__name__)).lower()
    )
    updates, loss = getattr(result, "_updates", ()), getattr(result, "_loss", None)
    flow = getattr(result, "_flow", None)
    return {
        file: Output(content, kind, updates, partial(loss, path) if loss else None, flow=flow)
        for file, content in result._files(path).items()
    }

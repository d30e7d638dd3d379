"""Which existing files an output may replace. Every result is written through `write_outputs`. See docs/outputs.md."""

import csv
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from contextvars import Context
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from ontobn.errors import OntobnError, OverwriteError, Refusal
from ontobn.files import check_target, format_suffix, inputs_read, is_among, opened, write_all
from ontobn.translators.networks.formats import with_tables
from ontobn.translators.outputs import checksums, kinds, layouts, records
from ontobn.translators.outputs.network_losses import fitted_loss, veto_loss
from ontobn.translators.outputs.origins import TABLES, Origin, origin_of

if TYPE_CHECKING:
    from ontobn.reasoning.pruning.flow import Flow

_TOLD_BY_LAYOUT = (*with_tables(), ".html", ".svg", ".dot", ".gv")


class Output(NamedTuple):
    """A file to be written, whose `content` has no checksum yet.

    If it `updates` a file, it was made from that file, and may replace it. `loss` is asked about a file that is
    not known to be untouched output of this kind: it tells what replacing it would lose, or gives None.
    The kinds in `kin` count as its own. A skeleton has the `flow` of its hub, and a converted model its `copied_nodes`.
    """

    content: str | bytes
    kind: str
    updates: Collection[Path] = ()
    loss: Callable[[Path, Origin], Refusal | None] | None = None
    kin: Collection[str] = ()
    flow: "Flow | None" = None
    copied_nodes: Collection[str] = ()

    def bare(self) -> bytes:
        return self.content.encode() if isinstance(self.content, str) else self.content

    def stored(self, path: Path) -> bytes:
        return checksums.with_checksum(self.bare(), _kind_in(path, self.kind), format_suffix(path))


class LongOutput(NamedTuple):
    """A table that is too long to hold or to compare, so it replaces only what is known to be untouched output."""

    content: IO[bytes]
    kind: str


def write_outputs(outputs: Mapping[Path, Output | LongOutput], *, force: bool = False) -> dict[Path, bytes]:
    """Write all the files or, if any would replace what it may not, none. Gives each `Output`, uncompressed."""
    if not force:
        _refuse(_refusal(path, output.kind, output) for path, output in outputs.items())
    contents = {path: output.stored(path) for path, output in outputs.items() if isinstance(output, Output)}
    write_all({path: contents.get(path, output.content) for path, output in outputs.items()})
    for path, output in outputs.items():
        if isinstance(output, LongOutput):
            records.record(path, output.kind, output.content)
            continue
        found = format_suffix(path) in checksums.SUFFIXES and checksums.checksum_in(contents[path])
        if not (found and found.value):
            records.record(path, _kind_in(path, output.kind), contents[path])
    return contents


def check_outputs(
    names: Iterable[str | os.PathLike[str]] | None,
    suffixes: Collection[str],
    kind: str,
    *,
    force: bool = False,
) -> list[Path]:
    """Before long work: refuse what `write_outputs` would refuse whatever the result is."""
    paths = [check_target(name, suffixes=suffixes) for name in names or ()]
    if not force:
        _refuse(_refusal(path, kind, None) for path in paths)
    return paths


def refusal_for(path: Path, origin: Origin, kind: str) -> Refusal:
    if not origin.kinds:
        return Refusal(path, "foreign", "exists, and is not known as an output of ontobn.")
    if origin.changed or kind in origin.kinds:
        return Refusal(path, "changed", "has been changed since ontobn wrote it.")
    return Refusal(path, "other kind", f"holds another kind of result ({next(iter(origin.kinds))}).")


def _refuse(refusals: Iterable[Refusal | None]) -> None:
    if found := [one for one in refusals if one]:
        raise OverwriteError(found)


def _refusal(path: Path, kind: str, output: Output | LongOutput | None) -> Refusal | None:
    if not path.exists() or (isinstance(output, Output) and is_among(path, output.updates)):
        return None
    if is_among(path, inputs_read.get([])):
        return Refusal(path, "input", "is an input, which would be lost.")
    if not path.is_file():
        return refusal_for(path, Origin(), kind)
    # In a context of its own, what is read here is no input of the command.
    try:
        return Context().run(_refusal_of_content, path, _kind_in(path, kind), output)
    except (OntobnError, ValueError, KeyError, csv.Error):  # It only began like one of ours.
        return refusal_for(path, Origin(), kind)


def _refusal_of_content(path: Path, kind: str, output: Output | LongOutput | None) -> Refusal | None:
    if _holds(path, b""):
        return None
    origin = origin_of(path)
    if output is None:
        fits = kind in origin.kinds and not origin.changed
        return None if fits or _content_may_tell(path, kind, origin) else refusal_for(path, origin, kind)
    if isinstance(output, LongOutput):
        if kind in origin.kinds and origin.verified:
            return None
        return Refusal(
            path, "changed", "may have been changed since ontobn wrote it, and is too long to compare."
        )
    is_own = not origin.changed and not {kind, *output.kin}.isdisjoint(origin.kinds)
    if is_own and origin.verified:
        return _loss_from_network(path, origin, output)
    if _holds(path, output.bare()):
        return None
    if output.loss:
        return output.loss(path, origin)
    if not is_own:
        return refusal_for(path, origin, kind)
    if origin.by_columns:
        from ontobn.translators.outputs.table_losses import table_loss

        return table_loss(path, kind, output.bare(), output.flow)
    return _loss_from_network(path, origin, output)


def _loss_from_network(path: Path, origin: Origin, output: Output) -> Refusal | None:
    if kinds.SKELETON in origin.kinds and format_suffix(path) == ".json":
        return veto_loss(path, output.bare())
    if kinds.FITTED in origin.kinds and output.copied_nodes:
        return fitted_loss(path, output.copied_nodes)
    return None


def _content_may_tell(path: Path, kind: str, origin: Origin) -> bool:
    """Whether a file that nothing marks as ours could still turn out to hold the very result."""
    suffix = format_suffix(path)
    if origin.kinds or suffix in _TOLD_BY_LAYOUT:
        return False
    return not (suffix in (*TABLES, ".xlsx", ".parquet") and kind in layouts.BY_COLUMNS)


def _holds(path: Path, content: bytes) -> bool:
    try:
        with opened(path) as stream:
            return stream.read(len(content) + 1) == content
    except OntobnError:
        return False


def _kind_in(path: Path, kind: str) -> str:
    """A format that holds no tables makes a skeleton of any model."""
    is_model = kind in (kinds.FITTED, kinds.ELICITED, kinds.MODEL)
    return kinds.SKELETON if is_model and format_suffix(path) not in with_tables() else kind

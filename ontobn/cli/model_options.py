"""Arguments and helpers that the commands on models share."""

import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import ontobn
from ontobn.cli import console
from ontobn.cli.options import outputs_option, write
from ontobn.messages import Message

_NOTES_SHOWN = 20

ModelFile = Annotated[
    Path, Argument(metavar="MODEL", help="A network with tables, in any format, or example:NAME.")
]
DataFile = Annotated[
    list[str],
    Argument(
        metavar="DATA...",
        help="Tables of cases (CSV, TSV, xlsx, Parquet) or DICOM plans, to be stacked or joined.",
    ),
]
DataOrDatabase = Annotated[
    list[str],
    Argument(
        metavar="DATA...",
        help="Tables of cases (CSV, TSV, xlsx, Parquet) or DICOM plans, to be stacked or joined; or a database's URL.",
    ),
]
DatabaseTable = Annotated[str | None, Option("--table", metavar="NAME", help="The database's table or view.")]
DatabaseQuery = Annotated[
    str | None, Option("--query", metavar="SQL", help="Or a SELECT that gives the cases.")
]
TableOutputs = Annotated[list[Path] | None, outputs_option(".csv .tsv .xlsx .parquet")]
Targets = Annotated[
    list[str] | None, Option("--target", metavar="X", help="A variable to ask about; repeat for each.")
]
Evidence = Annotated[list[str] | None, Option("--given", metavar="X=x", help="A finding; repeat for each.")]
Likelihoods = Annotated[
    list[str] | None,
    Option(
        "--likelihood",
        metavar="X=x:WEIGHT",
        help="An uncertain finding: how likely it is if X is x. Repeat for each state of X.",
    ),
]
Interventions = Annotated[
    list[str] | None, Option("--do", metavar="X=x", help="Set a variable by intervention; repeat for each.")
]
IgnoreWeakCauses = Annotated[
    bool,
    Option("--ignore-weak-causes", help="With --do, assume away the causes and arcs that --min-level hid."),
]
Findings = Annotated[
    list[str] | None,
    Option(
        "--given",
        metavar="X",
        help="A clinical finding to check against; repeat for each. By default, all other values.",
    ),
]
IdColumn = Annotated[
    str | None, Option("--id", metavar="COL", help="Copy this column to the output, and join tables by it.")
]
JoinColumn = Annotated[
    str | None, Option("--id", metavar="COL", help="The column by which tables are joined.")
]
NewDataMapping = Annotated[
    Path | None,
    Option(
        "--mapping",
        metavar="FILE.toml",
        help="How this table differs: its columns, blanks, decimals or dates.",
    ),
]
FindRules = Annotated[
    bool | None,
    Option(
        "--rules/--no-rules",
        help="Keep the products and sums that hold in the data as rules for flag. [default: rules]",
        show_default=False,
    ),
]
Seed = Annotated[int, Option(metavar="N", min=0, help="Fixes the random numbers.")]

SliceLength = Annotated[
    str | None,
    Option("--slice", metavar="LENGTH", help="A number, or for dates such as 12h. By default 1, or one day."),
]
DateOrder = Annotated[
    str | None,
    Option(
        "--dates",
        metavar="ORDER",
        help="'day first', 'month first' or 'year first', for 01/02/26; 'elapsed' for 08:30 since admission.",
    ),
]
SliceSummary = Annotated[
    str | None,
    Option(
        "--summary",
        metavar="KIND",
        help="The value of a slice: lowest, highest, first, last or mean. By default, the most frequent.",
    ),
]
SeverityOrders = Annotated[
    list[str] | None,
    Option(
        "--severity",
        metavar="'X=a;b;c'",
        help="A variable's states from best to worst, to settle ties in a slice; for numbers, X=highest or X=lowest.",
    ),
]


def open_model(path: Path) -> "ontobn.Model":
    model = ontobn.load_network(path)
    show_notes(model.notes)
    return model


def data_of(inputs: list[str] | None) -> str | list[str] | None:
    """One input stands alone, since it may be a database's URL."""
    return inputs[0] if inputs and len(inputs) == 1 else inputs or None


def evidence(pairs: list[str] | None, likelihoods: list[str] | None = None) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for pair in pairs or ():
        name, sign, value = (part.strip() for part in pair.partition("="))
        if not (sign and value) or found.setdefault(name, value) != value:
            raise ontobn.OntobnError(f"Give each finding once, as X=x, not as '{pair}'.")
    for text in likelihoods or ():
        name, state, weight = _likelihood(text)
        weights = found.setdefault(name, {})
        if isinstance(weights, str):
            raise ontobn.OntobnError(f"{name} has both --given and --likelihood. Keep one.")
        if weights.setdefault(state, weight) is not weight:
            raise ontobn.OntobnError(f"{name}={state} has two weights. Give each state one.")
    return found


def _likelihood(text: str) -> tuple[str, str, float]:
    """The weight follows the last colon, so a state may hold any character.

    >>> _likelihood("Ratio=1:2, or >=3: 0.8")
    ('Ratio', '1:2, or >=3', 0.8)
    """
    name, _, rest = text.partition("=")
    state, _, weight = rest.rpartition(":")
    with suppress(ValueError):
        if state.strip():
            return name.strip(), state.strip(), float(weight)
    raise ontobn.OntobnError(f"Give a likelihood as X=x:WEIGHT, such as Fever=yes:0.8, not as '{text}'.")


def note_all(notes: Iterable[str]) -> None:
    for note in notes:
        console.note(Message("Note: ", note))


def put_table(frame: Any, outputs: list[Path] | None, *, force: bool) -> None:
    """Write a data frame, or with no file, print it as CSV."""
    note_all(frame.attrs.get("notes", ()))
    write(frame, outputs, force=force)
    if not outputs:
        from ontobn.translators.tables.frames import frame_content

        console.show(frame_content(frame, ".csv").decode().rstrip("\n"))


def put_batches(batches: "ontobn.Batches", outputs: list[Path] | None, *, force: bool) -> None:
    """As `put_table`, a batch at a time."""
    write(batches, outputs, force=force)
    for number, frame in enumerate(() if outputs else batches):
        from ontobn.translators.tables.frames import write_delimited

        write_delimited(frame, ".csv", text := io.BytesIO(), with_header=not number)
        if text.tell():
            console.show(text.getvalue().decode().rstrip("\n"))
    note_all(batches.attrs["notes"])


def show_notes(notes: "Sequence[ontobn.Note]") -> None:
    """A long run of one kind is cut short, so that it hides no other."""
    for kind, run in groupby(notes, key=lambda note: note.kind):
        alike = list(run)
        for note in alike[:_NOTES_SHOWN]:
            console.note(f"Note: {note}")
        if len(alike) > _NOTES_SHOWN:
            console.note(
                f"Note: {len(alike) - _NOTES_SHOWN:,} more of the kind '{kind}'; ontobn.convert() lists all."
            )

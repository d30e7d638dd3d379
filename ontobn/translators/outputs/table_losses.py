"""Whether anybody has typed into a table that has our columns, but neither a checksum nor a record.

Such a table comes from ontobn 0.1.0 or from another computer. A row is no loss if the new result has it too, or
if ontobn can be shown to have written it. Any other row may be somebody's work.
"""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

from ontobn.errors import OntobnError, Refusal
from ontobn.files import format_suffix, opened
from ontobn.translators.outputs import kinds, layouts

if TYPE_CHECKING:
    from ontobn.reasoning.pruning.flow import Flow

Row = Mapping[str, str]

_NAME = ".*"  # From the data or the model, so it may be anything.
_NUMBER = r"(?i:-?(?:\d+(?:\.\d+)?(?:e[+-]?\d+)?|inf|nan))?"
_TRUTH = "true|false"


def _listing(item: str) -> str:
    return f"(?:(?:{item})(?:; (?:{item}))*)?"


_CELLS_OF_RELEASE = {
    kinds.FLAGS: {
        **dict.fromkeys(("row", "probability", "plan_score"), _NUMBER),
        **dict.fromkeys(("variable", "value"), _NAME),
        **dict.fromkeys(("flagged", "plan_flagged"), _TRUTH),
        "reason": _listing(
            "improbable|never seen in training|the plan as a whole does not fit the findings|breaks the rule [^;]+"
        ),
        "expected": r"(?:.+ \(\d+%\))?",
        "against": _listing(r"[^\s;]+ = [^;]+"),
    },
    kinds.PREDICTIONS: {
        **dict.fromkeys(("row", "probability"), _NUMBER),
        **dict.fromkeys(("variable", "state"), _NAME),
        "note": _listing(r"[^\s;]+ '[^;]*' was never seen, and is not used|impossible under the model"),
    },
    kinds.COURSES: {
        **dict.fromkeys(("id", "time", "variable", "state"), _NAME),
        **dict.fromkeys(("probability", "error"), _NUMBER),
        "kind": "filtered|smoothed|forecast",
    },
    kinds.RANKING: {"choice": _NAME, "expected_utility": _NUMBER},
    kinds.EVALUATION: {
        **dict.fromkeys(("id", "model", "target", "finding"), _NAME),
        **dict.fromkeys(("brier", "prior_bits", "posterior_bits"), _NUMBER),
        "measure": "entropy|mutual information",
    },
}
"""The cells that 0.1.0 wrote in its tables of results. This is a file format, and does not follow today's wording."""

_QUESTION = re.compile(
    r"Suppose (?:that, for (.+?), .+|you know nothing yet about (.+?))\. How likely is it that .+\?"
)
_GATE = re.compile(
    r"Nothing to answer, but keep this row\. (?:By definition \(OR\), (.+) if, and only if, (.+)|Each cause is taken "
    r"to act on its own \(noisy-OR\), so combinations of causes are not asked)\."
)
_QUESTION_WORDS = (
    "suppose that for you know nothing yet about how likely is it was and still present absent "
    "on in the first yesterday today one ago now"
)


def table_loss(path: Path, kind: str, content: bytes, flow: "Flow | None") -> Refusal | None:
    """What `content` would replace that a person may have typed. An arc list may come with the `flow` of its hub."""
    suffix = format_suffix(path)
    header, *new_rows = _rows(io.BytesIO(content), suffix)
    with opened(path) as stream:
        old_header, *old_rows = _rows(stream, suffix)
    if added := [name for name in old_header if name not in header]:
        return Refusal(
            path,
            "changed",
            f"may have been changed since ontobn wrote it: the column '{added[0]}' would be lost.",
        )
    places = [header.index(name) for name in old_header]
    kept = {tuple(row[place] for place in places) for row in new_rows}
    if not (lost := [number for number, row in enumerate(old_rows) if row not in kept]):
        return None
    old = [dict(zip(old_header, row, strict=False)) for row in old_rows]
    if all(len(row) == len(old_header) for row in old_rows):
        is_ours = _row_test(kind, old, kept, flow)
        lost = [number for number in lost if not is_ours(old[number])]
    if not lost:
        return None
    return Refusal(
        path, "changed", f"may have been changed since ontobn wrote it: row {lost[0] + 2} would be lost."
    )


def _rows(stream: IO[bytes], suffix: str) -> Iterator[tuple[str, ...]]:
    """The header first."""
    if suffix != ".parquet":
        yield from map(tuple, layouts.text_rows(stream, suffix))
        return
    from pyarrow import parquet

    table = parquet.read_table(stream)
    yield tuple(table.column_names)
    yield from zip(*(map(_text, column.to_pylist()) for column in table.columns), strict=True)


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return "" if cell is None else str(cell)


def _row_test(
    kind: str, old: Sequence[Row], new: Iterable[Sequence[str]], flow: "Flow | None"
) -> Callable[[Row], bool]:
    """A test that a row passes if ontobn wrote it."""
    if kind in _CELLS_OF_RELEASE:
        return _result_test(_CELLS_OF_RELEASE[kind], old)
    if kind == kinds.QUESTIONNAIRE:
        return _question_test(old)
    if kind == kinds.AUDIT:
        texts = {"", *(cell for row in new for cell in row)}
        return lambda row: texts.issuperset(
            row.get(name, "") for name in ("note", "via", "citations", "data_note")
        )
    derived = _arc_rows(flow, old) if flow else set()
    return lambda row: tuple(row.values()) in derived


def _result_test(forms: Mapping[str, str], old: Sequence[Row]) -> Callable[[Row], bool]:
    """Besides its own columns, a result may have one of ids, which all the rows of a case must repeat."""
    patterns = {name: re.compile(form, re.DOTALL) for name, form in forms.items() if name in old[0]}
    others = [name for name in old[0] if name not in forms]
    if len(others) > 1 or (others and "row" not in patterns):
        return lambda row: False
    repeated = [*others, *(name for name in patterns if name.startswith("plan_"))]
    versions: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for row in old if repeated else ():
        versions[row["row"]].add(tuple(row[name] for name in repeated))

    def is_ours(row: Row) -> bool:
        if repeated and len(versions[row["row"]]) > 1:
            return False
        if (row.get("flagged") == "true") != bool(row.get("reason")):
            return False
        return all(pattern.fullmatch(row[name]) for name, pattern in patterns.items())

    return is_ours


def _question_test(old: Sequence[Row]) -> Callable[[Row], bool]:
    """A question is ours if it has our pattern, and no words but ours, the subject's, the topics' and its key's."""
    first = next(filter(None, (_QUESTION.fullmatch(row["question"]) for row in old)), None)
    subject = (first[1] or first[2]) if first else ""
    known = _words(" ".join([_QUESTION_WORDS, subject, *{row["about"] for row in old}]))

    def is_ours(row: Row) -> bool:
        if gate := _GATE.fullmatch(row["question"]):
            return _words(" ".join(gate.groups(""))) - known <= _words(row["key"])
        found = _QUESTION.fullmatch(row["question"])
        if not found or (found[1] or found[2]) != subject:
            return False
        return _words(row["question"]) - known <= _words(row["key"])

    return is_ours


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _arc_rows(flow: "Flow", old: Sequence[Row]) -> set[tuple[str, ...]]:
    """The rows that the hub gives for the nodes of an arc list. They can be had again at any time."""
    from ontobn.reasoning.pruning.prune import prune
    from ontobn.reasoning.recipe import Recipe
    from ontobn.translators.networks.arc_list.write import to_arc_csv
    from ontobn.translators.tables.cells import to_cell

    labels = {row[end] for row in old for end in ("cause_label", "effect_label")}
    recipe = Recipe(
        select=tuple(one.iri for one in flow.concepts if to_cell(one.label) in labels),
        hidden_causes="connect" if any(row["connecting"] == "true" for row in old) else "report",
        static=all(row["lag"] == "0" for row in old),
        break_cycles=True,
    )
    try:
        header, *rows = _rows(io.BytesIO(to_arc_csv(prune(flow.covering(recipe), recipe)).encode()), ".csv")
    except OntobnError:
        return set()
    # An older list lacks the columns for signs, counts and remarks.
    cells = (dict(zip(header, row, strict=True)) for row in rows)
    return {tuple(row.get(name, "") for name in old[0]) for row in cells}

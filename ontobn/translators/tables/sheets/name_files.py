"""The names of a table's identifiers, from other tables."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from ontobn.files import File, read_bytes
from ontobn.ontology.expressions import grouped
from ontobn.ontology.terms import curie
from ontobn.translators.tables.rows import RowFault, SheetError, per_value
from ontobn.translators.tables.sheets import slips
from ontobn.translators.tables.sheets.foreign_tables import heading_in, read_table
from ontobn.translators.tables.sheets.hub_values import plain_code
from ontobn.translators.tables.sheets.table_mapping import NameFile

_PARTS = re.compile(r"(?:(.*)[:/#]|([A-Za-z]+)_(?=[A-Z]?\d))?\s*(.*)", re.DOTALL)


def looked_up(
    codes: Collection[str], sources: Sequence[NameFile], find: Callable[[str], File], mapping: str | Path
) -> tuple[dict[str, list[str]], list[str]]:
    """The names of those identifiers that have any, each from the first file that has it; and notes."""
    names: dict[str, list[str]] = {}
    notes = []
    for place, source in enumerate(sources):
        file = find(source.file)
        rows = read_table(read_bytes(file), file.name, [source.id, source.name], header=source.header)
        if rows.faults:
            raise SheetError(file.name, [RowFault(*fault) for fault in rows.faults.items()])
        ids, texts = (
            rows.columns[
                heading_in(rows, wanted, key=f"names[{place}].{key}", table=file.name, mapping=mapping)
            ]
            for key, wanted in (("id", source.id), ("name", source.name))
        )
        listed = grouped(
            (code, text)
            for code, text in zip(identifiers_in(ids, source.prefix), texts, strict=True)
            if code and is_name(text)
        )
        found = _matched(codes, listed)
        names = {code: tidy_names(listed[other]) for code, other in found.items()} | names
        notes += [f"In {file.name}: {note}" for note in rows.notes()]
        if codes and not found:
            notes.append(
                f"{file.name} names none of the identifiers. It has such as '{next(iter(listed), '')}', and the "
                f"table such as '{min(codes)}'. If they differ by a prefix, give it as names[{place}].prefix."
            )
    return names, notes


def is_name(cell: str) -> bool:
    return bool(cell) and not (slips.is_blank_name(cell) or slips.is_error(cell))


def tidy_names(cells: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(cell.split()) for cell in cells))


def identifiers_in(cells: list[str], prefix: str, *, beside: Iterable[str] = ()) -> list[str]:
    """Empty for a slip, so that its row goes by its name or is refused.

    Decimals are dropped only from a column that is all formatted as whole numbers, since ICD-9 has 250 and 250.0;
    and not if a code with real decimals is among those `beside` it, which are of the same kind.

    >>> identifiers_in(["57.0", "n.a."], "E:"), identifiers_in(["250.0", "401.9"], "")
    (['E:57', ''], ['250.0', '401.9'])
    """
    codes = {cell: cell for cell in set(cells) if is_name(cell) and not slips.ROUNDED_NUMBER.fullmatch(cell)}
    has_decimals = any(cell.endswith((".0", ",0")) for cell in codes)
    is_decimal = any(re.fullmatch(r"\d+\.\d+", cell) and plain_code(cell) == cell for cell in set(beside))
    if not is_decimal and all(
        plain_code(cell) != cell or (not has_decimals and cell.isdecimal() and len(cell) < 4)
        for cell in codes
    ):
        codes = {cell: plain_code(cell) for cell in codes}
    return per_value(lambda cell: prefixed(prefix, codes.get(cell, "")), cells)


def prefixed(prefix: str, code: str) -> str:
    """
    >>> prefixed("MESH:", "D003924"), prefixed("MESH:", "OMIM:222100")
    ('MESH:D003924', 'OMIM:222100')
    """
    return code if not code or ":" in code or code.startswith(prefix) else prefix + code


def _matched(codes: Collection[str], others: Collection[str]) -> dict[str, str]:
    """How the other file spells each identifier.

    A prefix may be missing on one side if the other side has only one, since 57 could else be Event:57 or Aop:57.

    >>> _matched(["Event:57", "Event:8"], ["57", "event_8"])
    {'Event:57': '57', 'Event:8': 'event_8'}
    >>> _matched(["Event:57", "Aop:57"], ["57"])
    {}
    """
    ours, theirs = ({code: _parts(code) for code in side} for side in (codes, others))
    spelt = {parts: code for code, parts in theirs.items()}
    our_prefixes, their_prefixes = ({prefix for prefix, _ in side.values()} for side in (ours, theirs))
    found = {}
    for code, (prefix, local) in ours.items():
        meant = [prefix]
        if len(our_prefixes) == 1 and prefix:
            meant.append("")
        elif not prefix and len(their_prefixes) == 1:
            meant += their_prefixes
        if (
            other := code
            if code in theirs
            else next(filter(None, (spelt.get((one, local)) for one in meant)), "")
        ):
            found[code] = other
    return found


def _parts(code: str) -> tuple[str, str]:
    """The prefix in lower case, and the rest."""
    match = _PARTS.fullmatch(curie(code))
    assert match
    return (match[1] or match[2] or "").lower(), match[3]

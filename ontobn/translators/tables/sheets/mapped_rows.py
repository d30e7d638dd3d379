"""Another's table as the rows of a sheet of statements, by a mapping."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ontobn.errors import FileError
from ontobn.files import File
from ontobn.ontology.expressions import grouped
from ontobn.ontology.names import folded
from ontobn.probability.data.omissions import unused_notes
from ontobn.reasoning.wording import listed
from ontobn.translators.tables.rows import (
    RowFault,
    Rows,
    known_names,
    per_value,
    plain_heading,
    refuse_doubled,
)
from ontobn.translators.tables.sheets import slips
from ontobn.translators.tables.sheets.foreign_tables import heading_in, read_table
from ontobn.translators.tables.sheets.further_columns import as_percentage, heading_of
from ontobn.translators.tables.sheets.hub_cells import OWN, places_of
from ontobn.translators.tables.sheets.hub_columns import STATEMENTS
from ontobn.translators.tables.sheets.hub_reading import ENDS, Mapped
from ontobn.translators.tables.sheets.hub_values import plain_code, sign_in
from ontobn.translators.tables.sheets.name_files import (
    identifiers_in,
    is_name,
    looked_up,
    prefixed,
    tidy_names,
)
from ontobn.translators.tables.sheets.spellings import prefix_of, spellings_of
from ontobn.translators.tables.sheets.table_mapping import UNGRADED, UNSIGNED, TableMapping

_ANY_OTHER = "*"
_CODES = {"doi": r"10\.\d+/\S+", "pmid": r"\d+", "pubmed": r"\d+"}
_ANY_CODE = r"(?=.*\d)[\w.-]+"


class MappingFile(NamedTuple):
    """A mapping, the `name` by which messages call it, and what `find`s the files that it names."""

    mapping: TableMapping
    name: str | Path
    find: Callable[[str], File]


class MappedRows(NamedTuple):
    rows: Rows
    mapped: Mapped
    faults: list[RowFault]
    notes: list[str]
    filtered_out: int


def mapped_rows(data: bytes, table: Path, file: MappingFile) -> MappedRows:
    mapping = file.mapping
    wanted, chooses = list(chain(*mapping.columns.values())), "accept" in mapping.filter.lower()
    rows = read_table(data, table, wanted, header=mapping.header, screened=not chooses)
    total, filter_notes = len(rows), list[str]()
    if mapping.filter.strip():
        from ontobn.translators.tables.sheets.row_filter import (
            filtered,
        )  # It needs pandas, which few tables do.

        _, headings, _ = _renamed(rows, table, file)
        counts = headings.get(heading_of("count", headings) or "")
        rows, filter_notes = filtered(
            rows, mapping.filter, table, file.name, counts=counts, decimal=mapping.decimal
        )
    columns, headings, dropped = _renamed(rows, table, file)
    faults = []
    for role, words in (("level", mapping.levels), ("sign", mapping.signs)):
        if words and role not in headings:
            raise FileError(file.name, f"[{role}s] needs columns.{role}. The table has: {_listed(rows)}.")
        if words:
            # Its words may say more than a level or a sign does.
            if plain_heading(headings[role]) != role and headings[role] not in dropped:
                columns[OWN + headings[role]] = columns[role]
            columns[role], unlisted = _recoded(columns[role], role, words, rows)
            faults += unlisted
    if "%" in headings.get("probability", ""):
        columns["probability"] = per_value(as_percentage, columns["probability"])
    identifiers, iris = _identifiers(columns, mapping)
    names = _names_beside(identifiers, columns)
    found, notes = looked_up(names.keys(), mapping.names, file.find, file.name)
    notes += _idle_namespaces(mapping.namespaces, names)
    prefix, separator = mapping.prefixes.get("citation", ""), mapping.separators.get("citation")
    mapped = Mapped(
        identifiers,
        names={code: known or found.get(code, []) for code, known in names.items()},
        iris=iris,
        meant={*mapping.columns, *mapping.constants, *(["sign"] if mapping.signs else [])},
        citations_in=partial(_citations_in, prefix, separator) if prefix or separator else None,
        keep_loops=mapping.keep_loops,
    )
    return MappedRows(
        replace(rows, columns=columns),
        mapped,
        faults,
        [*unused_notes([one for one in dropped if one not in headings.values()]), *filter_notes, *notes],
        total - len(rows),
    )


def _renamed(
    rows: Rows, table: Path, file: MappingFile
) -> tuple[dict[str, list[str]], dict[str, str], list[str]]:
    """The columns under a sheet's headings, the table's heading for each, and the headings that are dropped.

    A column that the mapping does not name is read as in any sheet, unless another has taken its part.
    """
    mapping = file.mapping
    find = partial(heading_in, rows, table=table.name, mapping=file.name)
    headings = {
        f"{role} {place + 1}" if place else role: find(heading, key=f"columns.{role}")
        for role, several in mapping.columns.items()
        for place, heading in enumerate(several)
    }
    own = [find(heading, key="own") for heading in mapping.own]
    dropped = [find(heading, key="drop") for heading in mapping.drop]
    rest = [heading for heading in rows.columns if heading not in {*headings.values(), *own, *dropped}]
    taken = {*headings, *mapping.constants}
    has_ends = any(role.removesuffix("_id") in ENDS for role in taken)
    known = known_names(rest, STATEMENTS._replace(stand_ins=()) if has_ends else STATEMENTS)
    refuse_doubled(known, set(STATEMENTS.known) - taken, table, rows.omissions.header)
    for heading, name in zip(rest, known, strict=True):
        name = "sign" if plain_heading(name) == "sign" and mapping.signs else name
        is_taken = name in taken or plain_heading(name) in taken or name in ("cause_id", "effect_id")
        headings[OWN + heading if is_taken or name in headings else name] = heading
    headings |= {OWN + heading: heading for heading in own}
    columns = {name: rows.columns[heading] for name, heading in headings.items()}
    for name, value in mapping.constants.items():
        columns[name] = [value.strip()] * len(rows)
    for end in ENDS:
        if end not in columns and f"{end}_id" not in columns:
            raise FileError(file.name, f"columns.{end} is missing. {table.name} has: {_listed(rows)}.")
    return columns, headings, dropped


def _listed(rows: Rows) -> str:
    return listed(list(rows.columns), 50)


def _recoded(
    cells: list[str], role: str, words: Mapping[str, str], rows: Rows
) -> tuple[list[str], list[RowFault]]:
    """A value that the mapping does not list is a fault: on a reversed scale, a 4 left as it is would be the best."""
    meanings = {_word(word): "" if value in (UNGRADED, UNSIGNED) else value for word, value in words.items()}

    def recoded(cell: str) -> str | None:
        if (word := _word(cell)) in meanings:
            return meanings[word]
        is_blank = not cell or (slips.is_blank(cell) and not (role == "sign" and sign_in(cell)))
        return meanings.get("", "") if is_blank else meanings.get(_ANY_OTHER)

    values = {cell: recoded(cell) for cell in set(cells)}
    known = listed(list(words), 20)
    faults = [
        RowFault(
            rows.numbers[place], f"the {role} '{cells[place]}' is not under [{role}s], which has: {known}."
        )
        for place in places_of(cells, {cell for cell, value in values.items() if value is None})
    ]
    return [values[cell] or "" for cell in cells], faults


def _word(cell: str) -> str:
    """Without case, and without the decimals that a program gives a whole number."""
    return re.sub(r"^(-?\d+)[.,]0+(?:e\+0+)?$", r"\1", folded(cell))


def _citations_in(prefix: str, separator: str | None, cell: str) -> list[str]:
    parts = filter(None, map(str.strip, cell.split(separator))) if separator else [cell]
    return [
        part if slips.is_odd(part) else _cited(prefix, plain_code(part))
        for part in parts
        if not slips.is_blank(part)
    ]


def _cited(prefix: str, text: str) -> str:
    """Only a bare code of the prefix's kind takes it.

    >>> [_cited("PMID:", text) for text in ("123", "J Virol 1991", "10.1000/x1")]
    ['PMID:123', 'J Virol 1991', '10.1000/x1']
    """
    shape = next((shape for source, shape in _CODES.items() if source in prefix.lower()), _ANY_CODE)
    return prefixed(prefix, text) if re.fullmatch(shape, text) else text


def _identifiers(
    columns: dict[str, list[str]], mapping: TableMapping
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Take them from the columns, each in one spelling; with the IRIs that are known.

    Where the mapping gives names or namespaces, an end with no column of identifiers is one.
    """
    given = {}
    for end in ENDS:
        key = f"{end}_id"
        prefix = mapping.prefixes.get(key, "")
        if key in columns:
            given[end] = prefix, columns.pop(key)
        elif prefix or (
            (mapping.names or mapping.namespaces) and not {"cause_id", "effect_id"} & mapping.columns.keys()
        ):
            given[end] = prefix, columns[end]
    identifiers = {}
    for end, (prefix, cells) in given.items():
        alike = (others for own, others in given.values() if own == prefix and others is not cells)
        identifiers[end] = identifiers_in(cells, prefix, beside=chain.from_iterable(alike))
    spelt = spellings_of(set(chain(*identifiers.values())), mapping.namespaces)
    for end, (_, cells) in given.items():
        identifiers[end] = per_value(lambda code: code and spelt[code].code, identifiers[end])
        if columns.setdefault(end, cells) is cells:
            columns[end] = [code or cell for code, cell in zip(identifiers[end], cells, strict=True)]
    return identifiers, {code: iri for code, iri in spelt.values() if iri}


def _idle_namespaces(namespaces: Mapping[str, str], codes: Collection[str]) -> list[str]:
    used = set(map(prefix_of, codes))
    return [
        f"namespaces.{prefix} is not used, since no identifier has that prefix."
        for prefix in namespaces
        if prefix_of(prefix) not in used
    ]


def _names_beside(
    identifiers: Mapping[str, list[str]], columns: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """Each identifier with the names that the table itself gives it, the commonest first."""
    pairs = Counter(
        chain.from_iterable(zip(codes, columns[end], strict=True) for end, codes in identifiers.items())
    )
    names = grouped(pair for pair in sorted(pairs, key=lambda pair: (-pairs[pair], pair)) if pair[0])
    return {
        code: tidy_names(name for name in names[code] if name != code and is_name(name))
        for code in sorted(names)
    }

"""Opening what a call is given: a network, a mapping file, and a table of cases.

What needs numpy is imported where it is used, since a network without tables is opened and converted without it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ontobn.errors import OntobnError
from ontobn.files import File, MemoryFile, as_file, as_path, format_suffix, inputs_read, path_of, read_bytes
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.network import Network
from ontobn.reasoning.structure import Structure
from ontobn.runtime import collector_paused
from ontobn.translators.networks.network_files import LibraryGraph, is_library_graph, read_graph, read_network
from ontobn.translators.networks.notes import ParsedNetwork
from ontobn.translators.tables.databases.connections import (
    connected,
    is_ibis_table,
    is_url,
    literal_text,
    secrets_of,
)

if TYPE_CHECKING:
    from ontobn.cells.expressions import Expression
    from ontobn.probability.data.binding import Known
    from ontobn.probability.data.cases import Cases
    from ontobn.probability.data.evidence import Observations
    from ontobn.probability.data.source import Source
    from ontobn.probability.data.table import Table

ModelSource = Network | Structure | LibraryGraph | str | os.PathLike[str] | MemoryFile
MappingSource = str | os.PathLike[str] | MemoryFile | Mapping[str, Any]
"""A TOML file, or the same as a dictionary."""
Data = Any
"""The path of a CSV, TSV, xlsx or Parquet file, such a file in memory, or a data frame."""


def open_network(source: ModelSource) -> BayesianNetwork:
    """From a model, a skeleton, a networkx graph, a pgmpy model, the path of a file or an `example:NAME`."""
    if isinstance(source, BayesianNetwork):
        return source
    if isinstance(source, Network):
        return BayesianNetwork(source.variables, source.name)
    if isinstance(source, Structure):
        from ontobn.translators.networks.common.structures import parsed_structure

        return network_in(parsed_structure(source, "The skeleton"))
    with collector_paused():
        if is_library_graph(source):
            return network_in(read_graph(source))
        if str(source).lower().startswith("example:"):
            from ontobn.examples.models import example_model

            return example_model(str(source))
        return network_in(read_network(as_file(source)))


def network_in(parsed: ParsedNetwork) -> BayesianNetwork:
    network, notes, skeleton, mapping = parsed
    return BayesianNetwork(network.variables, network.name, skeleton, notes, mapping)


def mapping_in(source: MappingSource) -> DataMapping:
    """With its nodes named as they are written."""
    from ontobn.translators.tables.mapping_file import mapping_of, read_mapping

    if isinstance(source, str | os.PathLike | MemoryFile):
        file = as_file(source)
        return read_mapping(read_bytes(file), path_of(file))
    return mapping_of(source, "The mapping")


def open_mapping(source: MappingSource, known: Known) -> DataMapping:
    """With its nodes by id, whichever of their names it uses."""
    from ontobn.probability.data.names import resolved

    mapping = mapping_in(source)
    return replace(
        mapping, nodes=dict(zip(resolved(known, mapping.nodes), mapping.nodes.values(), strict=True))
    )


def mapping_for(model: BayesianNetwork, source: MappingSource | None) -> DataMapping:
    """A model's mapping, with what is said of the table at hand."""
    own = model.mapping or DataMapping()
    return own if source is None else own.updated(open_mapping(source, model.aliases))


def open_table(data: Data, expected: Iterable[str]) -> Table:
    """`expected` are names that the header may hold, by which it is told from a title."""
    from ontobn.probability.data.table import Table

    if isinstance(data, Table):
        return data
    if isinstance(data, MemoryFile):
        return _table_in(data, expected)
    if not isinstance(data, str | os.PathLike):
        from ontobn.translators.tables.typed import read_frame

        return read_frame(data)
    # As a path, a URL has lost a slash. It is not repeated, since it may hold a password.
    if is_url(data) or re.match(r"(?i)(postgres(ql)?|duckdb|pyspark):", os.fspath(data)):
        raise OntobnError(
            "Only fit reads from a database, given its URL as text. Give a file or a data frame here."
        )
    path = as_path(data)
    inputs_read.get([]).append(path)
    return _table_in(path, expected)


def _table_in(file: File, expected: Iterable[str]) -> Table:
    if format_suffix(path_of(file)) == ".parquet":
        from ontobn.translators.tables.typed import read_parquet

        return read_parquet(file)
    from ontobn.translators.tables.case_files import read_case_file

    return read_case_file(file, list(expected))


@contextmanager
def open_source(
    data: Data, expected: Iterable[str], *, table: str | None = None, query: str | None = None
) -> Iterator[Source]:
    """As `open_table`, but a database's URL or an Ibis table is counted where it is."""
    from ontobn.probability.data.source import Source

    if not is_url(data) and (table is not None or query is not None):
        raise OntobnError("A table or a query goes with a database's URL, such as duckdb://clinic.duckdb.")
    if not (is_url(data) or is_ibis_table(data)):
        yield data if isinstance(data, Source) else open_table(data, expected)
        return
    opened = connected(data, table=table, query=query) if is_url(data) else nullcontext(data)
    with opened as rows, literal_text(rows):
        from ontobn.translators.tables.databases.database import Database

        title = f"the table '{table}'" if table else "the query" if query else "the Ibis table"
        yield Database(rows, title, secrets_of(data) if is_url(data) else ())


def read_cases(
    model: BayesianNetwork,
    data: Data,
    *,
    mapping: DataMapping | None = None,
    ignoring: Collection[str] = (),
    extra: Sequence[str] = (),
    rules: Sequence[Expression] = (),
    strict: bool = False,
) -> Cases:
    """Under the model's own mapping, unless another is given. The options are those of `cases_of`."""
    from ontobn.probability.data.cases import cases_of
    from ontobn.probability.data.names import expected_names

    known = model.aliases
    mapping = mapping or model.mapping or DataMapping()
    table = open_table(data, [*expected_names(known, mapping), *extra])
    return cases_of(table, model, known, mapping, ignoring=ignoring, extra=extra, rules=rules, strict=strict)


def read_evidence(model: BayesianNetwork, given: Mapping[str, object] | None) -> Observations:
    """`given` may also be one row of a data frame."""
    from ontobn.probability.data.evidence import evidence_of
    from ontobn.translators.tables.typed import value_text

    model.require_tables()
    if given is not None and not hasattr(given, "items"):
        raise OntobnError(
            "Give the findings by name, as in {'Fever': 'yes'}, and the variables to ask about as targets."
        )
    findings = {} if given is None else dict(given.items())
    return evidence_of(model, model.aliases, model.mapping or DataMapping(), findings, value_text)

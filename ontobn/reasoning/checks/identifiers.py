"""Identifiers that their terminology lacks, or has made obsolete."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ontobn.extraction.defined_terms import DefinedTerms
from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.cross_references import Identifier, expanded, identifier_of_iri, identifier_of_xref
from ontobn.ontology.expressions import grouped
from ontobn.ontology.names import replaced_by
from ontobn.ontology.records import Concept
from ontobn.ontology.terms import curie
from ontobn.reasoning.checks.findings import Fault, own_concepts
from ontobn.reasoning.wording import listed

_FEW = 20
"""If more are lacking, and most of all, the fault is the terminology's and is told once."""


class _Use(NamedTuple):
    """A concept's IRI or one of its xrefs, as `text`; and the terminologies of its source."""

    concept: Concept
    text: str
    key: Identifier
    terms: Sequence[DefinedTerms]

    @property
    def is_obsolete(self) -> bool:
        return any(one.stem + self.key.code in one.graph.deprecated for one in self.terms)

    @property
    def replacements(self) -> list[str]:
        return [
            code for one in self.terms for code in one.graph.replacements.get(one.stem + self.key.code, ())
        ]

    @property
    def is_known(self) -> bool:
        return self.is_obsolete or any(one.stem + self.key.code in one.graph.concepts for one in self.terms)

    def fault(self, what: str, way_out: str) -> Fault:
        role = "is" if self.text == self.concept.iri else "refers to"
        message = f"'{self.concept.label}' {role} {curie(self.text)}, which its terminology {what}. {way_out}"
        return (self.concept.iri,), message


def unknown_identifiers(graph: DependencyGraph, terms: Sequence[DefinedTerms] = ()) -> Iterator[Fault]:
    for source, uses in sorted(grouped((one.key.source, one) for one in _uses(graph, terms)).items()):
        lacking = [one for one in uses if not one.is_known]
        if len(lacking) > max(_FEW, len(uses) / 2):
            yield (
                tuple(dict.fromkeys(one.concept.iri for one in lacking)),
                f"The terminology of {source} lacks {len(lacking):,} of the hub's {len(uses):,} identifiers, such as "
                f"{listed([curie(one.text) for one in lacking], 3)}. If it is only an extract, check with the whole.",
            )
        else:
            yield from (one.fault("does not have", _way_out(one)) for one in lacking)


def obsolete_identifiers(graph: DependencyGraph, terms: Sequence[DefinedTerms] = ()) -> Iterator[Fault]:
    for one in _uses(graph, terms):
        if one.is_obsolete:
            heirs = replaced_by(one.replacements)
            yield one.fault(
                f"has made obsolete{heirs}", "Use that." if heirs else "Look there for what replaces it."
            )


def _way_out(use: _Use) -> str:
    """A terminology keeps the identifier of a term that it merged into another."""
    for terms in use.terms:
        for heir in terms.graph.names.candidates(curie(terms.stem + use.key.code))[:1]:
            return f"It is an alternative identifier of {curie(heir.iri)}, '{heir.label}'."
    return "Mend its spelling, or take a newer release."


def _uses(graph: DependencyGraph, terms: Sequence[DefinedTerms]) -> Iterator[_Use]:
    """What a terminology says of its own concepts is not the curator's."""
    by_source = grouped((one.source, one) for one in terms)
    for iri in own_concepts(graph) if terms else ():
        concept = graph.concepts[iri]
        theirs = [one.graph.concepts[iri] for one in terms if iri in one.graph.concepts]
        key = identifier_of_iri(iri)
        is_borrowed = theirs and not any(iri in one.graph.concepts for one in by_source.get(key.source, ()))
        if key.source in by_source and not is_borrowed:
            yield _Use(concept, iri, key, by_source[key.source])
        for xref in concept.xrefs:
            if not any(xref in one.xrefs for one in theirs):
                for key in [one for one in _keys(graph, xref) if one.source in by_source][:1]:
                    yield _Use(concept, xref, key, by_source[key.source])


def _keys(graph: DependencyGraph, xref: str) -> Iterable[Identifier]:
    iri = expanded(xref, graph.prefixes)
    return filter(None, (identifier_of_xref(xref), identifier_of_iri(iri) if iri else None))

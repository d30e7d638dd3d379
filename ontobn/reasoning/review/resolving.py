"""Which of a hub's concepts the ends of a suggestion mean, after a curator may have retyped them."""

from collections.abc import Mapping, Sequence
from functools import cache

from ontobn.errors import OntobnError
from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.names import folded
from ontobn.ontology.terms import curie
from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.reasoning.structure import Term
from ontobn.reasoning.wording import listed

ROWS_SHOWN = 30
"""Only so many faults are explained at length, since that takes a search."""


class ReviewError(OntobnError):
    """Some decisions cannot be followed. `faults` has the reason for each, by its row."""

    def __init__(self, faults: Mapping[int, str]) -> None:
        self.faults = dict(sorted(faults.items()))
        rows = list(self.faults)
        lines = [f"  row {row}: {self.faults[row]}".replace("\n", "\n    ") for row in rows[:ROWS_SHOWN]]
        if rest := rows[ROWS_SHOWN:]:
            lines.append(f"  also rows {listed(list(map(str, rest)), 200)}")
        super().__init__("\n".join(["Nothing was changed, because these rows need mending:", *lines]))


def resolved(graph: DependencyGraph, rows: Sequence[Suggestion]) -> tuple[list[Suggestion], dict[int, str]]:
    """The rows with the hub's own terms, and by its number the fault of each that stays as it was.

    The label is what the curator sees, so it decides. An identifier only chooses among the concepts with that label.
    """
    names = graph.names
    meanings = cache(names.meanings)

    @cache
    def identified(code: str) -> Term | None:
        known = (graph.concepts[iri] for iri in (code, *names.iris_for(code)) if iri in graph.concepts)
        return next((Term(one.iri, one.label) for one in known), None)

    @cache
    def meant(label: str, *codes: str) -> Term | None:
        known = list(filter(None, map(identified, codes)))
        if same := [one for one in known if one.label == label]:
            return same[0]
        fitting = [Term(one.iri, one.label) for one in meanings(label)]
        return fitting[0] if len(fitting) == 1 else next((one for one in known if one in fitting), None)

    def told_apart(term: Term) -> Term:
        """A sheet keeps only the identifiers that were suggested, so a retyped end needs a name of its own."""
        return Term(term.iri, names.name_of(graph.concepts[term.iri]))

    def fault(term: Term, explained: bool) -> str:
        if fitting := meanings(term.label):
            codes = listed([curie(one.iri) for one in fitting])
            return f"'{term.label}' may be any of {codes}. Type one of these in its place."
        near = [known.label] if (known := identified(term.iri)) else []
        near += [one.label for one in names.suggestions(term.label, 3)] if explained else []
        hints = [f"'{label}'" for label in dict.fromkeys(near) if folded(label) != folded(term.label)]
        return f"no concept is called '{term.label}'." + (f" Did you mean {listed(hints)}?" if hints else "")

    found, faults = [], dict[int, str]()
    for place, one in enumerate(rows, 1):
        cause, effect = meant(one.cause.label, *one.link), meant(one.effect.label, *one.link[::-1])
        if not (cause and effect):
            unknown = [term for term, known in ((one.cause, cause), (one.effect, effect)) if not known]
            faults[one.row or place] = " And ".join(fault(term, len(faults) < ROWS_SHOWN) for term in unknown)
            found.append(one)
            continue
        first = tuple(term.iri for term in map(identified, one.first_link or one.link) if term)
        first_link = first if len(first) == 2 and first != (cause.iri, effect.iri) else None
        if first_link:
            cause, effect = (term if term.iri in first_link else told_apart(term) for term in (cause, effect))
        found.append(one._replace(cause=cause, effect=effect, first_link=first_link))
    return found, faults

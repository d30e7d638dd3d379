"""From the axioms in a store to statements, and to a problem for each axiom that gives none."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from ontobn.extraction.annotations import Annotation, Notes, read_notes
from ontobn.extraction.patterns import ANNOTATED_AXIOM, COUNTED_RESTRICTION, RESTRICTION
from ontobn.ontology.concepts import NOT_CONCEPTS, best_label
from ontobn.ontology.expressions import Expressions, grouped
from ontobn.ontology.records import Problem, ProblemKind, Scale, Statement
from ontobn.ontology.relations import UPPER_CATEGORIES
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.terms import OWL
from ontobn.ontology.vocabulary import Meaning

Claim = tuple[str, Resource, str, bool]
"""`class property some filler`, and whether the class's descendants inherit it."""

_POSITIVE = re.compile(r"\s*\+?0*[1-9]\d*(?:\.0*)?\s*")
_ONLY_SOME = "only 'some' with a named class, or a union or intersection of named classes, is read"


class StatementReader:
    """Reads `statements` and `problems` from a store."""

    def __init__(
        self,
        store: Store,
        expressions: Expressions,
        *,
        meanings: Mapping[Resource, set[Meaning]],
        labels: Mapping[Resource, list[str]],
        deprecated: Collection[str],
        scale: Scale,
        triples: Iterable[tuple[Claim, Notes]] = (),
    ) -> None:
        self._store = store
        self._expressions = expressions
        self._labels = labels
        self._deprecated = deprecated
        self.meanings = {
            iri: min(found, key=lambda meaning: (scale.strength(meaning.level), meaning))
            for iri, found in meanings.items()
        }
        self._two_way = {iri for iri, found in meanings.items() if len({one.stated_on for one in found}) > 1}
        self._restrictions = self._read_restrictions()
        self._reached: set[Resource] = set()
        self.problems: set[Problem] = set()

        claims = list(self._noted_claims())
        self.claims = {claim for claim, _ in claims}
        claims += [one for one in triples if one[1] != Notes() or one[0] not in self.claims]
        self.claims |= {claim for claim, _ in claims}
        found = {statement for claim, notes in claims if (statement := self._statement(claim, notes))}
        # "A or B" adds nothing to an equally supported "A".
        self.statements = {one for one in found if one.heritable or one._replace(heritable=True) not in found}
        self._report_unreached()

    def _noted_claims(self) -> Iterator[tuple[Claim, Notes]]:
        """An annotated axiom's target may be a copy of the expression, so the two are matched by what they claim."""
        twins: dict[tuple[Claim, bool], list[int]] = {}
        for owner, expression, notes in self._annotated_axioms():
            for claim in self._claims(owner, expression):
                twins.setdefault((claim, expression in self._restrictions), []).append(notes.lag)
                yield claim, notes
        asserted = Counter(
            (claim, expression in self._restrictions)
            for owner, expression in self._expressions.axioms
            for claim in self._claims(owner, expression)
        )
        for key, copies in asserted.items():
            lags = twins.get(key, ())
            if all(lags) and copies > len(
                lags
            ):  # A lagged twin says something else, and covers one copy only.
                yield key[0], Notes()

    def _read_restrictions(self) -> dict[Resource, list[tuple[Resource, Resource]]]:
        rows = self._store.select("?restriction ?property ?filler", RESTRICTION)
        counted = self._store.select("?restriction ?property ?filler ?count", COUNTED_RESTRICTION)
        rows += [row[:3] for row in counted if _POSITIVE.fullmatch(str(row[3]))]
        return grouped((node, (iri, filler)) for node, iri, filler in rows if iri in self.meanings)

    def _annotated_axioms(self) -> Iterator[tuple[Resource, Resource, Notes]]:
        annotations = grouped(
            (
                axiom,
                Annotation(iri, value if isinstance(value, str) else self._described(value), bool(is_text)),
            )
            for axiom, iri, value, is_text in self._store.select(
                "?axiom ?key ?value (isLiteral(?value) AS ?text)",
                f"{ANNOTATED_AXIOM} ?axiom ?key ?value . FILTER (?key NOT IN "
                "(rdf:type, owl:annotatedSource, owl:annotatedProperty, owl:annotatedTarget))",
            )
        )
        for axiom, relation, left, right in self._store.select(
            "?axiom ?relation ?class ?expression", ANNOTATED_AXIOM
        ):
            notes = read_notes(annotations.get(axiom, ()))
            yield left, right, notes
            if relation == f"{OWL}equivalentClass":
                yield right, left, notes

    def _described(self, source: Resource) -> str:
        return self._labels.get(source, ["A source with no label"])[0]

    def _claims(self, owner: Resource, expression: Resource) -> Iterator[Claim]:
        if not isinstance(owner, str) or owner in NOT_CONCEPTS:
            return
        for part, certain in self._expressions.parts(expression):
            for iri, fillers in self._restrictions.get(part, ()):
                self._reached.add(part)
                named, complete = False, True
                for filler, sure in self._expressions.parts(fillers):
                    if isinstance(filler, str) and filler not in NOT_CONCEPTS:
                        named = True
                        yield owner, iri, filler, certain and sure
                    elif not sure and filler != f"{OWL}Nothing":
                        complete = False
                if not (named and complete):
                    self._report(owner, iri, "some (an unnamed class)", _ONLY_SOME)

    def _statement(self, claim: Claim, notes: Notes) -> Statement | None:
        owner, iri, filler, heritable = claim
        stated_on, level, except_under, sign, _ = self.meanings[iri]
        if filler.startswith(except_under):
            return None
        fault = notes.fault
        kind: ProblemKind = "unreadable-axiom"
        if owner in self._deprecated or filler in self._deprecated:
            fault = f"{self._name(owner if owner in self._deprecated else filler)} is deprecated"
            kind = "deprecated-concept"
        elif iri in self._two_way:
            fault = "the property lies under dependencies of both directions"
        if fault:
            self._report(owner, iri, f"some {self._name(filler)}", fault, kind)
            return None
        cause, effect = (filler, owner) if stated_on == "effect" else (owner, filler)
        citations, year, lag, *rest, _, _ = notes._replace(sign=notes.sign or sign or None)
        level = notes.level or level
        return Statement(cause, effect, level, citations, year, lag, stated_on, heritable, *rest)  # type: ignore[arg-type]

    def _report_unreached(self) -> None:
        """Every restriction on a dependency property has given a claim, or is reported here."""
        missed = [
            (node, iri)
            for node, iri in self._store.select("?node ?property", "?node owl:onProperty ?property")
            if iri in self.meanings and node not in self._reached
        ]
        if not missed:
            return
        holders = grouped(self._store.select("?part ?whole", "?whole ?link ?part . FILTER isBlank(?part)"))
        for node, iri in missed:
            owners = _named_holders(node, holders)
            if node in self._restrictions:
                filler = self._restrictions[node][0][1]
                if not owners and str(filler).startswith(UPPER_CATEGORIES):
                    continue
                form, why = (
                    f"some {self._name(filler)}",
                    "it is nested, negated, or not stated on a named class",
                )
            else:
                form, why = "only, value or with a count", _ONLY_SOME
            for owner in owners or [""]:
                self._report(owner, iri, form, why)

    def _report(
        self, owner: str, iri: Resource, form: str, why: str, kind: ProblemKind = "unreadable-axiom"
    ) -> None:
        name = self._name(owner) if owner else "An unnamed class"
        self.problems.add(
            Problem(owner, f"'{name} {self._name(iri)} {form}' gives no statement: {why}.", kind)
        )

    def _name(self, resource: Resource) -> str:
        return best_label(resource, self._labels) if isinstance(resource, str) else "(unnamed)"


def _named_holders(node: Resource, holders: Mapping[Resource, list[Resource]]) -> list[str]:
    seen = {node}
    pending = [node]
    while pending:
        fresh = set(holders.get(pending.pop(), ())) - seen
        seen |= fresh
        pending.extend(holder for holder in fresh if isinstance(holder, int))
    return [holder for holder in seen if isinstance(holder, str)]

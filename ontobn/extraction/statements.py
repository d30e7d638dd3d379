"""From the axioms in a store to statements, and to a problem for each axiom that gives none."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, filterfalse

from ontobn.extraction.annotations import Notes, read_notes, role_of
from ontobn.extraction.patterns import ANNOTATED_AXIOM, COUNTED_RESTRICTION, RESTRICTION
from ontobn.ontology.concepts import NOT_CONCEPTS, best_label
from ontobn.ontology.expressions import Expressions, grouped
from ontobn.ontology.names import replaced_by
from ontobn.ontology.records import Problem, ProblemKind, Scale, Statement
from ontobn.ontology.relations import UPPER_CATEGORIES
from ontobn.ontology.store import Resource, Store
from ontobn.ontology.terms import OWL
from ontobn.ontology.vocabulary import Meaning

Claim = tuple[str, Resource, str, bool]
"""`class property some filler`, and whether the class's descendants inherit it."""

_EQUIVALENT = f"{OWL}equivalentClass"
_UNLABELLED = ["A source with no label"]
_POSITIVE = re.compile(r"\s*\+?0*[1-9]\d*(?:\.0*)?\s*")
_ONLY_SOME = "only 'some' with a named class, or a union or intersection of named classes, is read"


class StatementReader:
    """Reads `statements` and `problems` from a store. The `obsolete` would be statements but for a deprecated end."""

    def __init__(
        self,
        store: Store,
        expressions: Expressions,
        *,
        meanings: Mapping[Resource, set[Meaning]],
        labels: Mapping[Resource, list[str]],
        deprecated: Collection[str],
        replacements: Mapping[str, Sequence[str]],
        scale: Scale,
        triples: Iterable[tuple[Claim, Notes]] = (),
    ) -> None:
        self._store = store
        self._expressions = expressions
        self._labels = labels
        self._deprecated, self._replacements = deprecated, replacements
        self.meanings = {
            iri: min(found, key=lambda meaning: (scale.strength(meaning.level), meaning))
            for iri, found in meanings.items()
        }
        self._two_way = {iri for iri, found in meanings.items() if len({one.stated_on for one in found}) > 1}
        self._restrictions = self._read_restrictions()
        self._reached: set[Resource] = set()
        self.problems: set[Problem] = set()
        self.obsolete: list[Statement] = []

        self.claims: set[Claim] = set()
        # A bare triple adds nothing to an axiom that says the same.
        further = (
            one for one in triples if one[1]._replace(origins=()) != Notes() or one[0] not in self.claims
        )
        self.statements = distinct(self._statements(chain(self._noted_claims(), further)))
        self._report_unreached()

    def _noted_claims(self) -> Iterator[tuple[Claim, Notes]]:
        """An annotated axiom's target may be a copy of the expression, so the two are matched by what they claim."""
        annotated = self._annotated_axioms()
        covered = {(owner, expression) for owner, expression, notes in annotated if not notes.lag}
        asserted = grouped(
            ((claim, expression in self._restrictions), part)
            for owner, expression in filterfalse(covered.__contains__, self._expressions.axioms)
            for claim, part in self._claims(owner, expression)
        )
        twins: dict[tuple[Claim, bool], list[tuple[int, Resource]]] = {key: [] for key in asserted}
        for owner, expression, notes in annotated:
            for claim, part in self._claims(owner, expression):
                if twins and (key := (claim, expression in self._restrictions)) in twins:
                    twins[key].append((notes.lag, part))
                origins = notes.origins or self._store.origins_of(part)
                yield claim, notes if origins == notes.origins else notes._replace(origins=origins)
        for key, copies in asserted.items():
            # A lagged twin says something else, and covers one copy only.
            if all(lag for lag, _ in twins[key]) and len(copies) > len(twins[key]):
                bare = Counter(map(self._store.origins_of, copies))
                bare -= Counter(self._store.origins_of(part) for _, part in twins[key])
                yield from ((key[0], Notes(origins=origins)) for origins in bare)

    def _read_restrictions(self) -> dict[Resource, list[tuple[Resource, Resource]]]:
        rows = self._store.select("?restriction ?property ?filler", RESTRICTION)
        counted = self._store.select("?restriction ?property ?filler ?count", COUNTED_RESTRICTION)
        rows += [row[:3] for row in counted if _POSITIVE.fullmatch(str(row[3]))]
        return grouped((node, (iri, filler)) for node, iri, filler in rows if iri in self.meanings)

    def _annotated_axioms(self) -> list[tuple[Resource, Resource, Notes]]:
        rows = self._store.select("?axiom ?relation ?class ?expression", ANNOTATED_AXIOM)
        annotations: dict[Resource, list[tuple[str, str, bool]]] = {row[0]: [] for row in rows}
        for axiom, annotation in annotations_of(self._store, annotations, self._labels):
            annotations[axiom].append(annotation)
        read = lru_cache(maxsize=1 << 16)(read_notes)
        found = [(left, right, read(tuple(annotations[axiom]))) for axiom, _, left, right in rows]
        both_ways = (one for one, row in zip(found, rows, strict=True) if row[1] == _EQUIVALENT)
        return found + [(right, left, notes) for left, right, notes in both_ways]

    def _claims(self, owner: Resource, expression: Resource) -> Iterator[tuple[Claim, Resource]]:
        """Each with the restriction that makes it."""
        if not isinstance(owner, str) or owner in NOT_CONCEPTS:
            return
        for part, certain in self._expressions.parts(expression):
            for iri, fillers in self._restrictions.get(part, ()):
                self._reached.add(part)
                named, complete = False, True
                for filler, sure in self._expressions.parts(fillers):
                    if isinstance(filler, str) and filler not in NOT_CONCEPTS:
                        named = True
                        yield (owner, iri, filler, certain and sure), part
                    elif not sure and filler != f"{OWL}Nothing":
                        complete = False
                if not (named and complete):
                    self._report(owner, iri, "some (an unnamed class)", _ONLY_SOME)

    def _statements(self, claims: Iterable[tuple[Claim, Notes]]) -> Iterator[Statement]:
        is_deprecated = cache(self._deprecated.__contains__)
        for claim, notes in claims:
            self.claims.add(claim)
            owner, iri, filler, heritable = claim
            stated_on, level, except_under, sign, _ = self.meanings[iri]
            if filler.startswith(except_under):
                continue
            cause, effect = (filler, owner) if stated_on == "effect" else (owner, filler)
            signed = notes._replace(sign=sign) if sign and not notes.sign else notes
            statement = signed.statement(cause, effect, level, stated_on, heritable)
            fault = notes.fault
            kind: ProblemKind = "unreadable-axiom"
            if is_deprecated(owner) or is_deprecated(filler):
                end = owner if is_deprecated(owner) else filler
                fault = f"{self._name(end)} is deprecated{replaced_by(self._replacements.get(end, ()))}"
                self.obsolete.append(statement)
                kind = "deprecated-concept"
            elif iri in self._two_way:
                fault = "the property lies under dependencies of both directions"
            if fault:
                self._report(owner, iri, f"some {self._name(filler)}", fault, kind)
            else:
                yield statement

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


def annotations_of(
    store: Store, axioms: Collection[Resource], labels: Mapping[Resource, list[str]]
) -> Iterator[tuple[Resource, tuple[str, str, bool]]]:
    """Each with its axiom or reification. An unnamed source goes by its label."""
    for iri in store.predicates:
        if role_of(iri, True):
            # Most values recur, and a hub may have millions.
            shared: dict[str, tuple[str, str, bool]] = {}
            for axiom, text, _ in store.literals(iri):
                if axiom in axioms:
                    yield axiom, shared.setdefault(text, (iri, text, True))
        if role_of(iri, False):
            for axiom, value in store.links(iri):
                if axiom in axioms:
                    name = value if isinstance(value, str) else labels.get(value, _UNLABELLED)[0]
                    yield axiom, (iri, name, False)


def distinct(statements: Iterable[Statement]) -> list[Statement]:
    """Those that differ only in their origins become one, which has them all."""
    found: dict[tuple[object, ...], Statement] = {}
    for one in statements:
        first = found.setdefault(one.content, one)
        if first.origins != one.origins:
            found[one.content] = one._replace(origins=tuple(sorted({*first.origins, *one.origins})))
    # "A or B" adds nothing to an equally supported "A".
    return [
        one for one in found.values() if one.heritable or one._replace(heritable=True).content not in found
    ]


def _named_holders(node: Resource, holders: Mapping[Resource, list[Resource]]) -> list[str]:
    seen = {node}
    pending = [node]
    while pending:
        fresh = set(holders.get(pending.pop(), ())) - seen
        seen |= fresh
        pending.extend(holder for holder in fresh if isinstance(holder, int))
    return [holder for holder in seen if isinstance(holder, str)]

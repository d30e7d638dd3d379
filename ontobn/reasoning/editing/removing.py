"""Removing a statement, a citation or a concept from an ontology."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from ontobn.errors import OntobnError
from ontobn.extraction.annotations import Annotation, Notes, read_notes
from ontobn.extraction.graph import DependencyGraph, statement_order
from ontobn.extraction.years import earliest_year
from ontobn.graphs import reachable
from ontobn.ontology.editing.removal import notes_on, prune_axioms, remove_class
from ontobn.ontology.names import folded, replaced_by
from ontobn.ontology.records import Concept, End, Sign, Statement, lacking
from ontobn.ontology.syntax.triples import (
    ON_PROPERTY,
    SUBCLASS_OF,
    Pair,
    Triples,
    is_blank,
    node,
    value_of,
)
from ontobn.ontology.terms import OWL
from ontobn.reasoning.checks.findings import support_of, worded
from ontobn.reasoning.editing.edits import Edit, EditedOntology
from ontobn.reasoning.references import is_reference_of
from ontobn.reasoning.wording import support_lines


def remove_statement(
    ontology: EditedOntology,
    cause: str,
    effect: str,
    *,
    level: int | None,
    citation: str | None,
    lag: int | None,
    only: Statement | None,
    sign: Sign | None = None,
) -> Edit:
    hub = ontology.graph
    first, second = hub.names.resolve_with_obsolete([cause, effect])
    if is_obsolete := first.iri in hub.deprecated or second.iri in hub.deprecated:
        ontology.focus([first.iri, second.iri])
    candidates = ontology.obsolete_statements() if is_obsolete else hub.statements
    stated = [one for one in candidates if one[:2] == (first.iri, second.iri)]
    chosen = [
        one
        for one in stated
        if level in (None, one.level)
        and lag in (None, one.lag)
        and sign in (None, one.sign)
        and (only is None or only.content == one.content)
    ]
    cited = _citations_meant(chosen, citation or "")
    if citation is not None:
        chosen = [
            one for one in chosen if (cited & set(one.citations) if folded(citation) else not one.citations)
        ]
    if not chosen:
        raise OntobnError(_why_absent(hub, first, second, stated))
    ontology.focus(getattr(one, one.stated_on) for one in chosen)
    for name, triples in ontology.imported.items():
        if _prune(ontology, triples.axioms_of([first.iri, second.iri]), chosen):
            raise OntobnError(
                f"Nothing was changed: {first.label} -> {second.label} is stated in the import {name}. "
                "Remove it there, or veto the arc in a recipe."
            )
    if cited and any(set(one.citations) - cited for one in chosen):
        if is_obsolete:
            raise OntobnError(
                f"Nothing was changed: {first.label} -> {second.label} has a deprecated end, so it can only be "
                "removed whole. Name no citation."
            )
        return _remove_citations(ontology, chosen, cited)
    _prune(ontology, ontology.triples, chosen)
    if is_obsolete:
        if wrong := set(lacking(candidates, ontology.obsolete_statements())) ^ set(chosen):
            raise _inseparable(hub, min(wrong, key=statement_order))
        return Edit(hub, _checked_outcome(ontology, []), ontology.named(), obsolete_statements=chosen)
    after = _checked_outcome(ontology, chosen)
    return Edit(hub, after, ontology.named(), still_inherited=_inherited(after, first, second))


def _prune(ontology: EditedOntology, triples: Triples, doomed: Sequence[Statement]) -> bool:
    """Take some statements of one link out of a document, and tell if it had any."""
    if not doomed:
        return False
    cause, effect = doomed[0][:2]
    evidence = {evidence_of(one) for one in doomed}
    forms = {(one.stated_on, one.level) for one in doomed}

    def is_chosen(own_level: int | None, notes: list[Pair]) -> bool:
        read = notes_in(notes)
        return not read.fault and read.level == own_level and evidence_of(read) in evidence

    def unwanted(own_level: int | None, end: End, filler: str, within: str | None, term: str) -> bool:
        meaning = ontology.meanings.get(within[1:-1]) if within and term == node(filler) else None
        return meaning is not None and meaning.stated_on == end and (end, own_level or meaning.level) in forms

    # An axiom has its property's level, unless an annotation gives it one of its own.
    sides: list[tuple[End, str, str]] = [("effect", effect, cause), ("cause", cause, effect)]
    pruned = [
        prune_axioms(triples, [node(owner)], partial(unwanted, level, end, filler), partial(is_chosen, level))
        for level in (None, *sorted({one.level for one in doomed}))
        for end, owner, filler in sides
    ]
    return any(pruned)


def _remove_citations(ontology: EditedOntology, chosen: Sequence[Statement], cited: set[str]) -> Edit:
    """Take citations off the statements that have others, and remove the rest of those chosen."""
    hub = ontology.graph
    kept = [one for one in chosen if set(one.citations) - cited]
    # An axiom is split only if it also gives other statements, which must keep the citation.
    for split in (False, True):
        triples = ontology.triples
        found = [(one, *place) for one in kept for place in _axioms_of(ontology, one)]
        notes = {axiom: _without(notes_on(triples, axiom), cited) for _, axiom, _ in found}
        if split:
            _prune(ontology, triples, chosen)
            for one, axiom, property_ in found:
                _restate(triples, one, property_, notes[axiom])
        else:
            for axiom, rest in notes.items():
                for pair in set(notes_on(triples, axiom)).difference(rest):
                    del triples.by_subject[axiom][pair]
            _prune(ontology, triples, [one for one in chosen if one not in kept])
        after = ontology.outcome()
        now = {}
        for one, axiom, _ in found:
            left = tuple(text for text in one.citations if text not in cited)
            read = notes_in(notes[axiom])
            now[one] = one._replace(citations=left, year=read.year, remarks=read.remarks)
        expected = {one.content for one in (*lacking(hub.statements, chosen), *now.values())}
        if len(now) == len(kept) and {one.content for one in after.statements} == expected:
            return Edit(hub, after, ontology.named(), uncited=list(now.items()))
        ontology.revert()
    raise _inseparable(hub, kept[0])


def _axioms_of(ontology: EditedOntology, statement: Statement) -> list[tuple[str, str]]:
    """The annotated axioms that give a statement, each with its property."""
    triples = ontology.triples
    owner, filler = _owner_and_filler(statement)
    found = []
    for axiom, left, _, right in triples.annotated():
        if owner not in (left, right):
            continue
        read = notes_in(notes_on(triples, axiom))
        if evidence_of(read) != evidence_of(statement):
            continue
        for part in triples.beneath(left, right):
            for property_ in triples.objects(part, ON_PROPERTY):
                meaning = ontology.meanings.get(property_[1:-1])
                fits = meaning is not None and (meaning.stated_on, read.level or meaning.level) == (
                    statement.stated_on,
                    statement.level,
                )
                if fits and any(term == filler for _, term in triples.inside(part)):
                    found.append((axiom, property_))
    return found


def _restate(triples: Triples, statement: Statement, property_: str, notes: list[Pair]) -> None:
    owner, filler = _owner_and_filler(statement)
    restriction = triples.restriction(
        property_, [filler] if statement.heritable else [filler, node(f"{OWL}Nothing")]
    )
    triples.add(owner, (SUBCLASS_OF, restriction))
    triples.annotate(owner, SUBCLASS_OF, restriction, notes)


def _owner_and_filler(statement: Statement) -> tuple[str, str]:
    cause, effect = node(statement.cause), node(statement.effect)
    return (cause, effect) if statement.stated_on == "cause" else (effect, cause)


def _without(notes: list[Pair], cited: set[str]) -> list[Pair]:
    """A date goes too if only those citations bear it out, or the statement would seem older than its sources."""
    rest = [pair for pair in notes if cited.isdisjoint(notes_in([pair]).citations)]
    rest = [pair for pair in rest if not any(is_reference_of(one, cited) for one in notes_in([pair]).remarks)]
    others = notes_in(rest).citations
    theirs = {earliest_year([text]) for text in cited} | _years_of_references(notes, cited)
    theirs -= {None, *(earliest_year([text]) for text in others), *_years_of_references(rest, others)}
    return [pair for pair in rest if (read := notes_in([pair])).citations or read.year not in theirs]


def _years_of_references(notes: list[Pair], cited: Collection[str]) -> set[int | None]:
    return {earliest_year([one]) for one in notes_in(notes).remarks if is_reference_of(one, cited)}


def notes_in(notes: list[Pair]) -> Notes:
    return read_notes(Annotation(key[1:-1], value_of(v), v[0] == '"') for key, v in notes if not is_blank(v))


def evidence_of(one: Statement | Notes) -> tuple[object, ...]:
    return one.citations, one.year, one.lag, one.remarks, one.sign, one.probability, one.count


def _citations_meant(statements: list[Statement], words: str) -> set[str]:
    """The spellings of one citation. Smith is neither Goldsmith nor Smith-Jones, and PMID:12 is not PMID:123."""
    wanted = folded(words)
    if not wanted:
        return set()
    texts = {folded(text): text for one in statements for text in one.citations}
    start = r"(?<!\w)(?<!\w[-'’.])" if wanted[0].isalnum() else ""
    end = r"(?![-'’./]?\w)" if wanted[-1].isalnum() else ""
    fitting = (
        [wanted]
        if wanted in texts
        else [key for key in texts if re.search(start + re.escape(wanted) + end, key)]
    )
    if len(fitting) > 1:
        head = f"Nothing was changed: '{words}' is in more than one citation. Give the one that you mean:"
        raise OntobnError("\n  ".join([head, *sorted(texts[key] for key in fitting)]))
    return {text for one in statements for text in one.citations if folded(text) in fitting}


def remove_concept(
    ontology: EditedOntology,
    name: str,
) -> Edit:
    hub = ontology.graph
    (concept,) = hub.names.resolve_with_obsolete([name])
    if concept.iri in hub.deprecated:
        return _remove_obsolete(ontology, concept)
    subject = node(concept.iri)
    if file := ontology.import_using(concept.iri):
        raise OntobnError(f"Nothing was changed: '{concept.label}' is in the import {file}. Remove it there.")
    others = remove_class(ontology.triples, subject)
    children = hub.children.get(concept.iri, ())
    for child in children:
        fresh = [up for up in concept.parents if up != child and up not in hub.concepts[child].parents]
        ontology.triples.add(node(child), *((SUBCLASS_OF, node(up)) for up in fresh))
    after = _checked_outcome(ontology, [one for one in hub.statements if concept.iri in one[:2]])
    return Edit(hub, after, ontology.named().union(children), other_axioms=others)


def _remove_obsolete(ontology: EditedOntology, concept: Concept) -> Edit:
    """Take a deprecated class out of the hub's own document. An import keeps what it says of it."""
    hub, triples, subject = ontology.graph, ontology.triples, node(concept.iri)
    if concept.iri not in triples.iris():
        heirs = replaced_by(hub.replacements.get(concept.iri, ()))
        raise OntobnError(
            f"Nothing was changed: only an import uses '{concept.label}', which is deprecated{heirs}."
        )
    before = ontology.obsolete_statements()
    others = remove_class(triples, subject)
    after = _checked_outcome(ontology, [])
    # What lay beneath it had its parents in its place, and keeps them.
    kept = [iri for iri in sorted(ontology.named()) if iri in hub.concepts]
    now = {iri: after.concepts[iri].parents for iri in kept if iri in after.concepts}
    if lost := [(iri, up) for iri in kept for up in hub.concepts[iri].parents if up not in now.get(iri, ())]:
        for iri, up in lost:
            triples.add(node(iri), (SUBCLASS_OF, node(up)))
        after = _checked_outcome(ontology, [])
    gone = lacking(before, ontology.obsolete_statements())
    return Edit(
        hub,
        after,
        ontology.named(),
        other_axioms=others,
        obsolete_classes=[concept],
        obsolete_statements=gone,
    )


def _checked_outcome(ontology: EditedOntology, doomed: Collection[Statement]) -> DependencyGraph:
    """The hub after a removal, which must have taken the doomed statements and no others."""
    after = ontology.outcome()
    if wrong := set(lacking(ontology.graph.statements, after.statements)) ^ set(doomed):
        raise _inseparable(ontology.graph, next(one for one in ontology.graph.statements if one in wrong))
    return after


def _inseparable(hub: DependencyGraph, statement: Statement) -> OntobnError:
    return OntobnError(
        f"Nothing was changed: {worded(hub, statement)} is part of an axiom that cannot be taken apart safely. "
        "Change it in an ontology editor."
    )


def _inherited(hub: DependencyGraph, cause: Concept, effect: Concept) -> list[Statement]:
    causes, effects = (
        set(reachable(end.parents, lambda low: hub.concepts[low].parents)) for end in (cause, effect)
    )
    return [
        one
        for one in hub.statements
        if one.heritable
        and (
            one.cause == cause.iri and one.effect in effects
            if one.stated_on == "effect"
            else one.effect == effect.iri and one.cause in causes
        )
    ]


def _why_absent(hub: DependencyGraph, cause: Concept, effect: Concept, stated: Sequence[Statement]) -> str:
    link = f"{cause.label} -> {effect.label}"
    reverse = [one for one in hub.statements if one[:2] == (effect.iri, cause.iri)]
    for statements, head in (
        (stated, f"No statement {link} has that level, lag, sign and citation. There are:"),
        (_inherited(hub, cause, effect), f"{link} is only inherited. Veto the arc in a recipe, or remove:"),
        (reverse, f"There is no statement {link}, only the reverse:"),
    ):
        if statements:
            lines = (line for one in statements for line in support_lines(support_of(hub, one)))
            return "\n  ".join([head, *lines])
    for end in (cause, effect):
        if end.iri in hub.deprecated:
            heirs = replaced_by(hub.replacements.get(end.iri, ()))
            return f"There is no statement {link}. '{end.label}' is deprecated{heirs}."
    return f"There is no statement {link}. Any arc between the two is deduced from others."

"""What an edit changed, in words."""

from collections.abc import Iterator, Mapping, Sequence

from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.listing import joined_names
from ontobn.ontology.records import Concept, Statement
from ontobn.ontology.rejections import rejections_of
from ontobn.ontology.terms import curie, local_name
from ontobn.reasoning.checks.disagreements import link_name
from ontobn.reasoning.checks.findings import support_of, worded
from ontobn.reasoning.editing.edits import Edit
from ontobn.reasoning.review.suggestions import Outcome, Suggestion
from ontobn.reasoning.wording import counted, listed, support_lines

_MOST_SHOWN = 10
_OUTCOMES: dict[Outcome, str] = {
    "added": "added",
    "already there": "already in the hub",
    "differs": "in the hub with other values",
    "rejected": "rejected",
    "rejected before": "rejected before",
    "still stated": "rejected but in the hub",
    "repeated": "settled by another row",
    "undecided": "undecided",
}
_KEPT: dict[Outcome, str] = {
    "differs": "the hub has this link from this source with another level, sign or number, and keeps that. "
    "To change it, remove the statement first.",
    "still stated": "the hub has this link from this source, and keeps it. To reject it, remove the statement first.",
}


def edit_lines(edit: Edit) -> Iterator[str]:
    before, after = edit.before, edit.after
    if edit.cited:
        dated = sum(old.year != new.year for old, new in edit.cited)
        described = sum(old.remarks != new.remarks for old, new in edit.cited)
        yield f"Gave {counted(dated, 'statement')} a year, and {described:,} a reference."
        return
    if edit.outcomes is not None:
        yield from _review_lines(edit, edit.outcomes)
        return
    yield from (f"Added the concept '{one.label}' as {one.iri}" for one in edit.added_concepts)
    yield from (f"Removed the concept '{one.label}'" for one in edit.removed_concepts)
    for concept in edit.changed_concepts:
        was = before.concepts[concept.iri]
        if was._replace(rejected=concept.rejected) != concept:
            yield f"Changed '{concept.label}': {_differences(was, concept, after)}"
        for cause, _, citation in sorted(set(rejections_of(was)) - set(rejections_of(concept))):
            yield f"Took back the rejection of {link_name(after, cause, concept.iri)} ({citation or 'no source'})"
    uncited = {one for pair in edit.uncited for one in pair}
    for verb, hub, statements in (("Removed", before, edit.removed), ("Added", after, edit.added)):
        yield from (f"{verb} {_with_citations(hub, one)}" for one in statements if one not in uncited)
    for old, new in edit.uncited:
        gone = " and ".join(f"'{text}'" for text in old.citations if text not in new.citations)
        yield f"Removed the citation {gone}, and kept {_with_citations(after, new)}"
    if edit.added or edit.removed:
        yield f"In this hub, {after.scale}."
    if isinstance(edit.already_there, Statement):
        yield f"Nothing changed: {worded(before, edit.already_there)} is already there."
    elif edit.already_there:
        yield f"Nothing changed: '{edit.already_there.label}' is already there."
    yield from (f"It is still inherited from {worded(after, one)}." for one in edit.still_inherited)
    yield from sorted(_axiom_removed(owner, key) for owner, key, _ in edit.other_axioms)


def rejection_lines(rejected: Sequence[Suggestion], *, each: bool) -> Iterator[str]:
    for one in rejected if each else ():
        yield f"{one.cause.label} -> {one.effect.label} ({one.citation or 'no source'})"
    yield f"{counted(len(rejected), 'rejected suggestion')}."


def _review_lines(edit: Edit, outcomes: Mapping[Outcome, Sequence[int]]) -> Iterator[str]:
    tally = [f"{len(outcomes[key]):,} {words}" for key, words in _OUTCOMES.items() if outcomes.get(key)]
    yield f"{counted(sum(map(len, outcomes.values())), 'row')}{': ' if tally else ''}{', '.join(tally)}."
    for key, words in _KEPT.items():
        if rows := list(map(str, outcomes.get(key, ()))):
            yield f"{'Rows' if rows[1:] else 'Row'} {listed(rows, 200)}: {words}"
    for one in edit.added[:_MOST_SHOWN]:
        yield f"Added {worded(edit.after, one)}{''.join(f', from {text}' for text in one.citations)}"
    if len(edit.added) > _MOST_SHOWN:
        yield f"and {len(edit.added) - _MOST_SHOWN:,} more"
    if edit.added:
        yield f"In this hub, {edit.after.scale}."
    elif not edit:
        yield "Nothing changed."


def _with_citations(hub: DependencyGraph, statement: Statement) -> str:
    remarks = (f"    {' '.join(remark.split())}" for remark in statement.remarks)
    return "\n".join([*support_lines(support_of(hub, statement)), *remarks])


def _axiom_removed(owner: str, predicate: str) -> str:
    if not owner:
        return "Took it out of an axiom about several classes"
    return f"Removed the {local_name(predicate[1:-1])} axiom of {curie(owner[1:-1])} that used it"


def _differences(old: Concept, new: Concept, hub: DependencyGraph) -> str:
    now = new._replace(parents=tuple(hub.concepts[iri].label for iri in new.parents))
    fields = [field for field in Concept._fields if getattr(old, field) != getattr(new, field)]
    values = (
        ("yes" if now.constant else "no") if field == "constant" else getattr(now, field) for field in fields
    )
    texts = (joined_names(value) if isinstance(value, tuple) else value for value in values)
    return "; ".join(f"{field} now {text or 'none'}" for field, text in zip(fields, texts, strict=True))

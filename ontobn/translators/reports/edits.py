"""What an edit changed, in words."""

from collections.abc import Iterator

from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.listing import joined_names
from ontobn.ontology.records import Concept, Statement
from ontobn.ontology.terms import curie, local_name
from ontobn.reasoning.checks.findings import support_of, worded
from ontobn.reasoning.editing.edits import Edit
from ontobn.reasoning.wording import counted, support_lines


def edit_lines(edit: Edit) -> Iterator[str]:
    before, after = edit.before, edit.after
    if edit.cited:
        dated = sum(old.year != new.year for old, new in edit.cited)
        described = sum(old.remarks != new.remarks for old, new in edit.cited)
        yield f"Gave {counted(dated, 'statement')} a year, and {described:,} a reference."
        return
    yield from (f"Added the concept '{one.label}' as {one.iri}" for one in edit.added_concepts)
    yield from (f"Removed the concept '{one.label}'" for one in edit.removed_concepts)
    for concept in edit.changed_concepts:
        yield f"Changed '{concept.label}': {_differences(before.concepts[concept.iri], concept, after)}"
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
    values = (getattr(now, field) for field in fields)
    texts = (joined_names(value) if isinstance(value, tuple) else value for value in values)
    return "; ".join(f"{field} now {text or 'none'}" for field, text in zip(fields, texts, strict=True))

"""What an edit did to a hub."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ontobn.ontology.records import Concept, Statement
from ontobn.reasoning.editing.edits import Edit
from ontobn.reasoning.review.suggestions import Outcome
from ontobn.translators.reports.edits import edit_lines


@dataclass(frozen=True, repr=False, kw_only=True)
class Change:
    """The statements and concepts that came and went. It is false if nothing changed.

    `changed_concepts` are given as they are now. `written` is the file that was written, if any.
    After a review, `outcomes` has the numbers of its rows by what became of them, such as "added" or "undecided".
    """

    added: tuple[Statement, ...]
    removed: tuple[Statement, ...]
    added_concepts: tuple[Concept, ...]
    removed_concepts: tuple[Concept, ...]
    changed_concepts: tuple[Concept, ...]
    written: Path | None
    skipped_imports: tuple[str, ...]
    summary: str
    outcomes: Mapping[Outcome, Sequence[int]] = field(default_factory=dict, hash=False)

    def __bool__(self) -> bool:
        return any(
            (self.added, self.removed, self.added_concepts, self.removed_concepts, self.changed_concepts)
        )

    def __repr__(self) -> str:
        return self.summary


def change_of(edit: Edit, written: Path | None, skipped_imports: tuple[str, ...]) -> Change:
    return Change(
        added=edit.added,
        removed=edit.removed,
        added_concepts=edit.added_concepts,
        removed_concepts=edit.removed_concepts,
        changed_concepts=edit.changed_concepts,
        written=written,
        skipped_imports=skipped_imports,
        summary="\n".join(edit_lines(edit)),
        outcomes={key: tuple(rows) for key, rows in (edit.outcomes or {}).items() if rows},
    )

"""Reviewing suggestions: the sheet, and what a curator's decisions do to a hub."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from ontobn.ontology.records import Scale
from ontobn.reasoning.review.suggestions import Suggestion, in_review_order
from ontobn.translators.outputs import kinds
from ontobn.translators.tables.sheets import SHEET_SUFFIXES


@dataclass(frozen=True, repr=False)
class Review(Sequence[Suggestion]):
    """Some suggestions, in the order in which to review them. `ontobn.save` writes them as a review sheet.

    `scale` is that of the hub that they are for.
    """

    SUFFIXES: ClassVar[Collection[str]] = SHEET_SUFFIXES[:3]

    suggestions: Sequence[Suggestion]
    scale: Scale = field(default=Scale(), kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "suggestions", tuple(in_review_order(self.suggestions)))

    def __len__(self) -> int:
        return len(self.suggestions)

    def __getitem__(self, index: Any) -> Any:
        return self.suggestions[index]

    def __iter__(self) -> Iterator[Suggestion]:
        return iter(self.suggestions)

    def __repr__(self) -> str:
        decided = sum(one.accept is not None for one in self)
        return f"<{type(self).__name__}: {len(self):,} suggestions, {decided:,} decided>"

    @property
    def _kind(self) -> str:
        return kinds.REVIEW if all(one.accept is None for one in self) else kinds.DECISIONS

    def _files(self, path: Path) -> Mapping[Path, str | bytes]:
        from ontobn.translators.tables.sheets.review_writing import review_content

        return {path: review_content(self.suggestions, path, self.scale)}

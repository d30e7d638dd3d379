"""A review that is under way: the suggestion at hand, what has been decided, and what the hub has yet to take in."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

from ontobn.api.hubs import Hub
from ontobn.api.reviewing import Review, read_review
from ontobn.reasoning.review.standing import Knowledge
from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.translators.review_folder import Entered, log, read_log


class Queue:
    """To make one is slow work, and all else is quick. Each change is on the disk when its call returns.

    `answers` counts the rows by their `accept`. The decisions at the `pending` places are not yet in the hub.
    """

    def __init__(self, sheet: Path, hub: Hub) -> None:
        self.sheet, self.hub = sheet, hub
        self.notes, entries = read_log(sheet)
        self._first = read_review(sheet, hub)
        self._knowledge = Knowledge(hub, self._first)
        self.rows = list(self._first)
        self._history: list[Entered] = []
        for entered in entries:
            self.rows[entered.place] = self._row_after(entered)
        self.answers = Counter(one.accept for one in self.rows)
        self.pending = {place for place, one in enumerate(self.rows) if self._is_pending(one)}
        self.place = entries[-1].place if entries else 0
        if self.rows and not self._is_open(self.current):
            self._advance()

    @property
    def current(self) -> Suggestion:
        return self.rows[self.place]

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def review(self) -> Review:
        return Review(self.rows, scale=self.hub.scale)

    def answer_of_hub(self, one: Suggestion) -> bool | None:
        """Whether the hub has this link from this source, or has rejected it."""
        if self._knowledge.statements_from(one.source, one.link):
            return True
        return False if self._knowledge.rejections_from(one.source, one.link) else None

    def resume(self, earlier: "Queue") -> None:
        """Go on from where the same review stood, before the hub changed."""
        self.place, self._history = earlier.place, earlier._history

    def go(self, place: int) -> None:
        self.place = place % len(self.rows)

    def decide(self, accept: bool) -> None:
        self.enter(accept=accept)
        self._advance()

    def reverse(self) -> None:
        self.enter(is_reversed=not self._entered().is_reversed)

    def enter(self, **fields: Any) -> None:
        before = self._entered()
        self._write(before._replace(**fields))
        self._history.append(before)

    def undo(self) -> None:
        if self._history:
            self._write(self._history[-1])
            self.place = self._history.pop().place

    def _entered(self) -> Entered:
        one = self.current
        return Entered(self.place, one.accept, one[:2] != self._first[self.place][:2], one.level, one.sign)

    def _row_after(self, entered: Entered) -> Suggestion:
        first = self._first[entered.place]
        one = first.reversed() if entered.is_reversed else first
        return self._knowledge.with_standing(
            one._replace(accept=entered.accept, level=entered.level, sign=entered.sign)
        )

    def _write(self, entered: Entered) -> None:
        log(self.sheet, entered)
        self.answers[self.rows[entered.place].accept] -= 1
        self.answers[entered.accept] += 1
        self.rows[entered.place] = one = self._row_after(entered)
        (self.pending.add if self._is_pending(one) else self.pending.discard)(entered.place)

    def _is_pending(self, one: Suggestion) -> bool:
        return one.accept is not None and one.accept != self.answer_of_hub(one)

    def _is_open(self, one: Suggestion) -> bool:
        return one.accept is None and self.answer_of_hub(one) is None

    def _advance(self) -> None:
        places = chain(range(self.place + 1, len(self.rows)), range(self.place))
        self.place = next((place for place in places if self._is_open(self.rows[place])), self.place)

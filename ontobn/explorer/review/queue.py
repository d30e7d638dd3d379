"""A review that is under way: the suggestion at hand, what has been decided, and what the hub has yet to take in."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from ontobn.api.hubs import Hub
from ontobn.api.reviewing import Review, read_review
from ontobn.ontology.expressions import grouped
from ontobn.reasoning.review.standing import Knowledge
from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.translators.review_folder import Entered, log, read_log


class Queue:
    """To make one is slow work, and all else is quick. Each change is on the disk when its call returns.

    `answers` counts the rows by their `accept`. The decisions at the `pending` places are not yet in the hub.
    The curator moves among the `shown` places: the rows that had the `words` and `standing` when these were set.
    """

    def __init__(self, sheet: Path, hub: Hub) -> None:
        self.sheet, self.hub = sheet, hub
        self.notes, entries = read_log(sheet)
        self._first = read_review(sheet, hub)
        self._knowledge = Knowledge(hub, self._first)
        self.rows = list(self._first)
        self._history: list[list[Entered]] = []
        for entered in entries:
            self.rows[entered.place] = self._row_after(entered)
        self.answers = Counter(one.accept for one in self.rows)
        self.pending = {place for place, one in enumerate(self.rows) if self._is_pending(one)}
        self.words = self.standing = ""
        self.shown: Sequence[int] = range(len(self.rows))
        self._pairs = grouped((frozenset(one[:2]), place) for place, one in enumerate(self._first))
        self.place = entries[-1].place if entries else 0
        if self.rows and not self._is_open(self.current):
            self._advance()

    @property
    def current(self) -> Suggestion:
        return self.rows[self.place]

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    @property
    def position(self) -> int:
        """Among the shown places."""
        return bisect_left(self.shown, self.place)

    @property
    def rest_of_pair(self) -> list[int]:
        """The place at hand, and those of the shown, open rows with the same cause and effect."""
        return [
            place
            for place in self._pairs[frozenset(self._first[self.place][:2])]
            if place == self.place
            or (
                self.rows[place][:2] == self.current[:2]
                and self._is_shown(place)
                and self._is_open(self.rows[place])
            )
        ]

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
        self.words, self.standing, self.shown = earlier.words, earlier.standing, earlier.shown

    def narrow(self, words: str, standing: str) -> None:
        """Show the rows that have all these words, and this standing if one is given."""
        self.words, self.standing = words, standing
        wanted = words.casefold().split()
        self.shown = [
            place
            for place, one in enumerate(self.rows)
            if standing in ("", one.standing) and all(map(_text_of(one).__contains__, wanted))
        ]
        if self.shown and not self._is_shown(self.place):
            self.place = next((one for one in self.shown if self._is_open(self.rows[one])), self.shown[0])

    def go(self, place: int) -> None:
        """If that row is hidden, all are shown again."""
        self.place = place % len(self.rows)
        if not self._is_shown(self.place):
            self.narrow("", "")

    def step(self, by: int) -> None:
        self.place = self.shown[(self.position + by) % len(self.shown)]

    def decide(self, accept: bool) -> None:
        self.enter(accept=accept)
        self._advance()

    def decide_pair(self, accept: bool) -> None:
        """One undo takes it back."""
        self._enter(self.rest_of_pair, {"accept": accept})
        self._advance()

    def reverse(self) -> None:
        self.enter(is_reversed=not self._entered(self.place).is_reversed)

    def enter(self, **fields: Any) -> None:
        self._enter([self.place], fields)

    def undo(self) -> None:
        if self._history:
            for entered in self._history[-1]:
                self._write(entered)
            self.go(self._history.pop()[0].place)

    def _enter(self, places: Sequence[int], fields: dict[str, Any]) -> None:
        before = list(map(self._entered, places))
        for entered in before:
            self._write(entered._replace(**fields))
        self._history.append(before)

    def _entered(self, place: int) -> Entered:
        one = self.rows[place]
        return Entered(place, one.accept, one[:2] != self._first[place][:2], one.level, one.sign, one.lag)

    def _row_after(self, entered: Entered) -> Suggestion:
        first = self._first[entered.place]
        one = first.reversed() if entered.is_reversed else first
        return self._knowledge.with_standing(
            one._replace(accept=entered.accept, level=entered.level, sign=entered.sign, lag=entered.lag)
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

    def _is_shown(self, place: int) -> bool:
        at = bisect_left(self.shown, place)
        return at < len(self.shown) and self.shown[at] == place

    def _advance(self) -> None:
        places = chain(self.shown[self.position + 1 :], self.shown[: self.position])
        self.place = next((place for place in places if self._is_open(self.rows[place])), self.place)


def _text_of(one: Suggestion) -> str:
    return " ".join([one.cause.label, one.effect.label, one.sentence, one.citation, one.reference]).casefold()

"""The suggestion at hand, with the buttons and keys that decide it."""

import re
from collections.abc import Callable
from typing import Any

from nicegui import events, ui

from ontobn.api.hubs import Hub
from ontobn.errors import OntobnError
from ontobn.explorer.review.queue import Queue
from ontobn.ontology.records import BOTH_SIGNS, LEVELS
from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.reasoning.structure import Term
from ontobn.reasoning.wording import counted, listed, support_lines

_NEARBY = 9
_ANSWERS = {True: "accepted", False: "rejected", None: ""}
_IN_HUB = {True: "The hub has this from this source.", False: "The hub has rejected this.", None: ""}


class Card(ui.element, component="card.js"):
    """The page is sent one suggestion and the names of its neighbours, however long the queue is."""

    def __init__(self, changed: Callable[[], None], failed: Callable[[Exception], None]) -> None:
        super().__init__()
        self.queue: Queue | None = None
        self.is_locked = False
        self._changed, self._failed = changed, failed
        self.on("act", self._act)

    def show(self) -> None:
        self.props["shown"] = _shown(self.queue) if self.queue and self.queue.shown else None

    def _act(self, event: events.GenericEventArguments) -> None:
        if self.queue and self.queue.shown and not self.is_locked:
            try:
                _follow(self.queue, *event.args)
            except OntobnError as error:
                self._failed(error)
            self._changed()


def marked(one: Suggestion) -> list[tuple[str, str]]:
    """The sentence in pieces, each with its role: `cause`, `effect` or none.

    >>> marked(Suggestion(Term("", "pain"), Term("", "chest pain"), "", 1, "Pain, then chest pain"))
    [('Pain', 'cause'), (', then ', ''), ('chest pain', 'effect')]
    """
    words = {"cause": one.cause_words or one.cause.label, "effect": one.effect_words or one.effect.label}
    roles = sorted(words, key=lambda role: -len(words[role]))
    either = "|".join(f"(?P<{role}>{re.escape(words[role])})" for role in roles)
    pieces, done = [], 0
    for found in re.finditer(rf"(?<![^\W_])(?:{either})(?![^\W_])", one.sentence, re.IGNORECASE):
        pieces += [(one.sentence[done : found.start()], ""), (found[0], found.lastgroup or "")]
        done = found.end()
    return [piece for piece in (*pieces, (one.sentence[done:], "")) if piece[0]]


def _follow(queue: Queue, action: str, value: Any = None) -> None:
    match action:
        case "accept" | "reject":
            queue.decide(action == "accept")
        case "pair":
            queue.decide_pair(bool(value))
        case "lag":
            queue.enter(lag=1 - queue.current.lag)
        case "clear":
            queue.enter(accept=None)
        case "reverse":
            queue.reverse()
        case "level" if value in LEVELS:
            queue.enter(level=value)
        case "sign" if value in (None, *BOTH_SIGNS):
            queue.enter(sign=value)
        case "step":
            queue.step(value)
        case "go":
            queue.go(value)
        case "undo":
            queue.undo()


def _told_apart(hub: Hub, term: Term) -> str:
    """Its identifier, if its label is not enough."""
    if term.iri not in hub.concepts:
        return "no concept of this hub"
    name = hub.names.name_of(hub.concepts[term.iri])
    return "" if name == term.label else name


def _shown(queue: Queue) -> dict[str, Any]:
    one, scale, answers = queue.current, queue.hub.scale, queue.answers
    start = max(0, min(queue.position - 2, len(queue.shown) - _NEARBY))
    statement = ""
    if held := one.hub_statement:
        cited = f", from {listed(held.citations, 2)}" if held.citations else ""
        statement = support_lines(held)[0].replace(" -> ", " → ") + cited
    return {
        "title": f"{queue.place + 1:,} of {counted(len(queue.rows), 'suggestion')}",
        "tally": f"{answers[True]:,} accepted, {answers[False]:,} rejected, {answers[None]:,} undecided",
        "done": 1 - answers[None] / len(queue.rows),
        "place": queue.place,
        "cause": one.cause.label,
        "effect": one.effect.label,
        "namesakes": [_told_apart(queue.hub, term) for term in one[:2]],
        "pieces": marked(one),
        "source": " · ".join(filter(None, [one.citation, str(one.year or ""), one.reference])),
        "remarks": one.remarks,
        "score": "" if one.score is None else f"{one.score:.2f}",
        "standing": one.standing,
        "statement": statement,
        "inHub": _IN_HUB[queue.answer_of_hub(one)],
        "answer": _ANSWERS[one.accept],
        "isReversed": one.first_link == one.link[::-1],
        "level": one.level or scale.strength(1),
        "strongest": scale.strongest,
        "sign": one.sign,
        "lag": one.lag,
        "inPair": len(queue.rest_of_pair),
        "canUndo": queue.can_undo,
        "nearby": [
            {
                "place": place,
                "link": f"{row.cause.label} → {row.effect.label}",
                "citation": row.citation,
                "answer": _ANSWERS[row.accept],
            }
            for place in queue.shown[start : start + _NEARBY]
            for row in [queue.rows[place]]
        ],
    }

"""From papers to suggestions: one for each link and paper, with the best evidence that the paper has for it."""

import pickle
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any

from ontobn.ontology.records import Concept
from ontobn.ontology.syntax.workers import read_parts
from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.reasoning.structure import Term
from ontobn.runtime import collector_paused, tell_count
from ontobn.translators.literature.evidence import Evidence, Pair, PaperReader, best_mentions
from ontobn.translators.literature.records import Paper
from ontobn.translators.literature.scorer import shipped_scorer

_BATCH = 2000
_SCORED_AT_ONCE = 250
"""With branches, the evidence of a paper takes far more memory than its text."""
_MOST_CONCEPTS_TO_COPY = 50_000
"""Each further process lists the hub's names anew, which takes too much memory for a larger hub."""


@dataclass(frozen=True)
class Search:
    """For links from some `causes` to some `effects`, of which None means any concept."""

    concepts: Mapping[str, Concept]
    causes: Collection[str] | None
    effects: Collection[str] | None
    threshold: float

    @cached_property
    def reader(self) -> PaperReader:
        return PaperReader(self.concepts, self.causes, self.effects)

    @cached_property
    def _packed(self) -> bytes:
        names = {iri: one._replace(xrefs=(), definitions=()) for iri, one in self.concepts.items()}
        return pickle.dumps((names, self.causes, self.effects, self.threshold))

    def __reduce__(self) -> tuple[Any, ...]:
        """So that another process, which is sent it with each batch, makes its reader only once."""
        return _unpacked, (self._packed,)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Search:
    return Search(*pickle.loads(packed))


def suggestions_from(papers: Iterable[Paper], total: int, search: Search) -> Iterator[Suggestion]:
    """Those that reach the threshold. A retracted paper gives none. `total` serves to tell of progress."""
    supply = iter(papers)
    batches = chain([list(islice(supply, _BATCH))], iter(lambda: list(islice(supply, _BATCH)), []))
    if len(search.concepts) <= _MOST_CONCEPTS_TO_COPY:
        results = read_parts(_suggestions_in, batches, "the abstracts", lambda: [search])
    else:
        results = (_suggestions_in(batch, "", search) for batch in batches)
    tell_count(f"0 of {total:,} papers", within="Finding links")
    with closing(results):
        for done, found in enumerate(results, 1):
            tell_count(f"{min(total, done * _BATCH):,} of {total:,} papers", within="Finding links")
            yield from found


@collector_paused()
def _suggestions_in(papers: list[Paper], _: str, search: Search) -> list[Suggestion]:
    reader, found = search.reader, []
    supply = reader.evidence_in([paper for paper in papers if not paper.retracted])
    while batch := list(islice(supply, _SCORED_AT_ONCE)):
        scored = shipped_scorer().scores(batch, reader.ancestors)
        found += [_suggestion(reader, *one) for one in scored if one[2] >= search.threshold]
    return found


def _suggestion(reader: PaperReader, evidence: Evidence, pair: Pair, score: float) -> Suggestion:
    cause, effect = best_mentions(evidence, pair)
    sentences = {one.sentence.number: one.sentence.text for one in (cause, effect)}
    return Suggestion(
        cause=Term(pair.cause, reader.concepts[pair.cause].label),
        effect=Term(pair.effect, reader.concepts[pair.effect].label),
        citation=evidence.paper.citation,
        score=score,
        sentence=" … ".join(sentences[number] for number in sorted(sentences)),
        sign=pair.stated_sign,
        year=evidence.paper.year,
        reference=evidence.paper.reference,
        cause_words=cause.words,
        effect_words=effect.words,
    )

"""From papers to suggestions: one for each link and paper, with the best evidence that the paper has for it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ontobn.reasoning.review.suggestions import Suggestion
from ontobn.reasoning.structure import Term
from ontobn.runtime import tell_count
from ontobn.translators.literature.evidence import Evidence, Pair, PaperReader, best_mentions
from ontobn.translators.literature.records import Paper
from ontobn.translators.literature.scorer import Scorer, shipped_scorer

_BATCH = 500


def suggestions_from(
    papers: Iterable[Paper], total: int, reader: PaperReader, threshold: float, scorer: Scorer | None = None
) -> Iterator[Suggestion]:
    """Those that reach the threshold. A retracted paper gives none. `total` serves to tell of progress."""
    scorer = scorer or shipped_scorer()
    papers, done = iter(papers), 0
    while batch := list(islice(papers, _BATCH)):
        tell_count(f"{done:,} of {total:,} papers", within="Finding links")
        done += len(batch)
        found = reader.evidence_in([paper for paper in batch if not paper.retracted])
        for evidence, pair, score in scorer.scores(found, reader.ancestors):
            if score >= threshold:
                yield _suggestion(reader, evidence, pair, score)


def _suggestion(reader: PaperReader, evidence: Evidence, pair: Pair, score: float) -> Suggestion:
    cause, effect = best_mentions(evidence, pair)
    sentences = {one.sentence.number: one.sentence.text for one in (cause, effect)}
    return Suggestion(
        cause=Term(pair.cause, reader.concepts[pair.cause].label),
        effect=Term(pair.effect, reader.concepts[pair.effect].label),
        citation=evidence.paper.citation,
        score=score,
        sentence=" … ".join(sentences[number] for number in sorted(sentences)),
        sign=pair.sign,
        year=evidence.paper.year,
        reference=evidence.paper.reference,
        cause_words=cause.words,
        effect_words=effect.words,
    )

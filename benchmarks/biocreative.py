"""The BioCreative V corpus of chemicals that induce diseases, as a hub, a PubMed export and the curators' answers.

The corpus is in the public domain. Its curators marked the chemicals and diseases in 1,500 abstracts, and which
chemical induces which disease in each.
"""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import DATA
from ontobn.ontology.records import Concept
from ontobn.translators.literature.records import Paper

MESH = "http://id.nlm.nih.gov/mesh/"
CHEMICAL, DISEASE = "https://example.org/Chemical", "https://example.org/Disease"
Answer = tuple[str, str, str]
"""A citation, and the IRIs of a chemical and a disease."""


class Mention(NamedTuple):
    """As BioCreative's curators marked it. One such as "renal and hepatic failure" has several `codes`."""

    start: int
    end: int
    kind: str
    codes: tuple[str, ...]


class Marked(NamedTuple):
    """The `text` is the title, a space and the abstract. `links` are the codes of chemicals and their effects."""

    text: str
    title_end: int
    mentions: list[Mention]
    pmid: str
    links: list[tuple[str, str]]


class Corpus(NamedTuple):
    """Each of the `concepts` has all the names under which it was marked, and lies directly beneath its branch."""

    papers: list[Paper]
    concepts: dict[str, Concept]
    answers: set[Answer]

    def branch(self, top: str) -> list[str]:
        return [iri for iri, one in self.concepts.items() if top in (iri, *one.parents)]


class Accuracy(NamedTuple):
    precision: float
    recall: float
    f: float


def marked_abstracts(part: str) -> Iterator[Marked]:
    """`part` is Training, Development or Test."""
    path = DATA / "abstracts" / f"CDR_{part}Set.PubTator.txt.gz"
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        lines = block.split("\n")
        (pmid, _, title), (_, _, abstract) = (line.split("|", 2) for line in lines[:2])
        rows = [line.split("\t") for line in lines[2:]]
        mentions = [
            Mention(int(one[1]), int(one[2]), one[4], tuple(one[5].split("|")))
            for one in rows
            if one[1] != "CID" and one[5] != "-1"
        ]
        links = [(one[2], one[3]) for one in rows if one[1] == "CID"]
        yield Marked(f"{title} {abstract}", len(title), sorted(mentions), pmid, links)


def read_corpus(part: str) -> Corpus:
    papers, answers = [], set()
    names: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for text, title_end, mentions, pmid, links in marked_abstracts(part):
        papers.append(Paper(f"PMID:{pmid}", text[:title_end], text[title_end + 1 :]))
        answers.update((f"PMID:{pmid}", MESH + chemical, MESH + disease) for chemical, disease in links)
        for one in mentions:
            if len(one.codes) == 1:
                names[MESH + one.codes[0], one.kind][text[one.start : one.end]] += 1
    concepts = {CHEMICAL: Concept(CHEMICAL, "Chemical"), DISEASE: Concept(DISEASE, "Disease")}
    for (iri, kind), counts in sorted(names.items()):
        label, *synonyms = (name for name, _ in counts.most_common())
        concepts[iri] = Concept(
            iri, label, (CHEMICAL if kind == "Chemical" else DISEASE,), synonyms=tuple(synonyms)
        )
    return Corpus(papers, concepts, answers)


def write_corpus(corpus: Corpus, folder: Path) -> tuple[Path, Path]:
    """The hub and the export."""
    from pyoxigraph import Literal

    lines = [
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
        "@prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .",
    ]
    for one in corpus.concepts.values():
        lines.append(
            f"<{one.iri}> a <http://www.w3.org/2002/07/owl#Class> ; rdfs:label {Literal(one.label)} ."
        )
        lines += [f"<{one.iri}> rdfs:subClassOf <{parent}> ." for parent in one.parents]
        lines += [f"<{one.iri}> obo:hasExactSynonym {Literal(name)} ." for name in one.synonyms]
    hub, export = folder / "biocreative.ttl", folder / "biocreative.nbib"
    hub.write_text("\n".join(lines), encoding="utf-8")
    records = (
        f"PMID- {one.citation[5:]}\nTI  - {one.title}\nAB  - {one.abstract}\n" for one in corpus.papers
    )
    export.write_text("\n".join(records), encoding="utf-8")
    return hub, export


def accuracy(given: Iterable[Answer], answers: set[Answer]) -> Accuracy:
    found = set(given)
    right = len(found & answers)
    return Accuracy(right / (len(found) or 1), right / len(answers), 2 * right / (len(found) + len(answers)))

"""Finding the whole Disease Ontology's terms in synthetic abstracts, and suggesting statements from them.

spaCy is the peer. `ONTOBN_BENCHMARK_SPACY` names a Python that has it, if this one does not.
"""

import os
import random
import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import ontobn
from benchmarks.biocreative import Marked, marked_abstracts
from benchmarks.harness import ONTOBN, Row, command
from benchmarks.loading import DOID
from ontobn.ontology.records import Concept
from ontobn.translators.prose.terms import TermFinder

SIZES = (10_000, 100_000)
_FIND = """import sys, ontobn
from ontobn.runtime import collect_seldom
from ontobn.translators.literature.reading import read_papers
from ontobn.translators.prose.terms import TermFinder
collect_seldom()
finder = TermFinder(ontobn.load(sys.argv[1]).concepts)
print(sum(map(len, finder.find_all(f"{one.title} {one.abstract}" for one in read_papers(sys.argv[2])))))
"""


def mention_scores(named_in: Sequence[Marked], scored: Sequence[Marked]) -> tuple[float, float]:
    """Precision and recall, for a hub of the names that the curators marked in some abstracts.

    A match is right if it has a mention's span and code, or lies in a mention of several codes and has one of them.
    """
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for text, _, mentions, *_ in named_in:
        for one in mentions:
            if len(one.codes) == 1:
                names[one.codes[0]][text[one.start : one.end]] += 1
    finder = TermFinder(
        Concept(code, one.most_common(1)[0][0], synonyms=tuple(one)) for code, one in names.items()
    )
    found = right = recalled = 0
    for text, _, mentions, *_ in scored:
        hit = set()
        for start, end, iris in finder.find(text):
            fitting = {
                one
                for one in mentions
                if (one[:2] == (start, end) or (len(one.codes) > 1 and one.start <= start < end <= one.end))
                and set(one.codes) & set(iris)
            }
            found, right, hit = found + 1, right + bool(fitting), hit | fitting
        recalled += len(hit)
    return right / found, recalled / sum(len(one.mentions) for one in scored)


def synthetic_abstracts(number: int, diseases: Sequence[str], seed: int = 0) -> Iterator[tuple[str, str]]:
    """Titles and abstracts: BioCreative's, with other diseases and numbers, and one long word in 50 made up.

    The made-up words let the vocabulary grow with the text, as a real one does.
    """
    chance, models = random.Random(seed), list(marked_abstracts("Training"))
    words = sorted({word for one in models for word in re.findall("[a-z]{7,}", one.text)})

    def varied(found: re.Match[str]) -> str:
        if found[0].isdigit():
            return str(chance.randrange(10 ** len(found[0])))
        return chance.choice(words)[:4] + chance.choice(words)[3:] if chance.random() < 0.02 else found[0]

    for _ in range(number):
        text, title_end, mentions, *_ = chance.choice(models)
        text, parts, place = f"{text[:title_end]}\n{text[title_end + 1 :]}", [], 0
        others: dict[tuple[str, ...], str] = defaultdict(lambda: chance.choice(diseases))
        for one in mentions:
            if one.kind == "Disease" and one.start >= place and not text[one.start : one.end].isupper():
                parts += [re.sub(r"\b\d+|[a-z]{7,}", varied, text[place : one.start]), others[one.codes]]
                place = one.end
        title, _, abstract = "".join([*parts, re.sub(r"\b\d+|[a-z]{7,}", varied, text[place:])]).partition(
            "\n"
        )
        yield title, abstract


def medline_record(pmid: int, title: str, abstract: str) -> str:
    """With about as many further fields as PubMed gives."""
    year = 1980 + pmid % 45
    fields = [
        ("PMID", pmid),
        ("OWN", "NLM"),
        ("STAT", "MEDLINE"),
        ("DCOM", f"{year}0105"),
        ("LR", "20240109"),
    ]
    fields += [
        ("IS", "0000-0000 (Print)"),
        ("VI", 63),
        ("IP", 2),
        ("DP", f"{year} Feb"),
        ("TI", title),
        ("PG", "1-9"),
    ]
    fields += [("LID", f"10.5555/synthetic.{pmid} [doi]"), ("AB", abstract)]
    for name in ("Müller", "Doe", "Roe", "Poe", "Loe"):
        place = "Department of Synthetic Records, University of Examples, Nowhere."
        fields += [("FAU", f"{name}, Anne"), ("AU", f"{name} A"), ("AD", place)]
    fields += [
        ("LA", "eng"),
        ("PT", "Journal Article"),
        ("TA", "J Synth"),
        ("JT", "Synthetic journal"),
        ("SB", "IM"),
    ]
    fields += [("MH", f"Synthetic Heading {number}") for number in range(12)]
    fields += [
        ("PHST", f"{year}/01/21 00:00 [{event}]") for event in ("received", "accepted", "pubmed", "entrez")
    ]
    fields += [("PST", "ppublish"), ("SO", f"J Synth. {year} Feb;63(2):1-9.")]

    def folded(value: str) -> str:
        return (
            " \n      ".join(textwrap.wrap(value, 80, break_on_hyphens=False)) if len(value) > 80 else value
        )

    return "".join(f"{tag:4}- {folded(str(value))}\n" for tag, value in fields) + "\n"


def write_inputs(folder: Path, size: int, concepts: Sequence[Concept]) -> tuple[Path, Path, Path]:
    """A PubMed export; and for the peer the terms and the bare texts."""
    export, terms, texts = (
        folder / f"synthetic-{size}.nbib",
        folder / "terms.txt",
        folder / f"texts-{size}.txt",
    )
    names = {
        " ".join(name.split()) for one in concepts for name in (one.label, *one.other_labels, *one.synonyms)
    }
    terms.write_text("\n".join(sorted(names)), encoding="utf-8")
    diseases = [one.label for one in concepts if "DOID_" in one.iri]
    with export.open("w", encoding="utf-8") as records, texts.open("w", encoding="utf-8") as lines:
        for number, (title, abstract) in enumerate(synthetic_abstracts(size, diseases), 1):
            records.write(medline_record(number, title, abstract))
            lines.write(f"{title} {abstract}\n")
    return export, terms, texts


def rows(folder: Path) -> Iterator[Row]:
    cache, concepts = folder / "cache", list(ontobn.load(DOID).concepts.values())
    peer = (
        os.environ.get("ONTOBN_BENCHMARK_SPACY", sys.executable),
        Path(__file__).parent / "peers" / "phrase_script.py",
    )
    for size in SIZES:
        export, terms, texts = write_inputs(folder, size, concepts)
        repeats = 3 if size == SIZES[0] else 1  # The first run fills the cache.
        theirs = command(*peer, terms, texts, repeats=repeats)
        ours = command(sys.executable, "-c", _FIND, DOID, export, cache=cache, repeats=repeats)
        yield Row(f"Read {size:,} synthetic abstracts and find terms", ours, "spaCy, finding only", theirs)
        ours = command(
            *ONTOBN, "suggest", DOID, export, "-o", folder / "review.csv", cache=cache, repeats=repeats
        )
        yield Row(f"`suggest`, {size:,} synthetic abstracts", ours, "spaCy, finding only", theirs, 2)

    training, development = list(marked_abstracts("Training")), list(marked_abstracts("Development"))
    print("\n| Mentions in BioCreative V | Names from | Precision | Recall |\n|---|---|---|---|")
    for name, scored, source, named_in in (
        ("Training set", training, "the same", training),
        ("Development set", development, "the same", development),
        ("Development set", development, "the training set", training),
    ):
        print("| {} | {} | {:.3f} | {:.3f} |".format(name, source, *mention_scores(named_in, scored)))

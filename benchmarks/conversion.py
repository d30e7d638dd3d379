"""Converting the full Disease Ontology, and how well its symptoms are grounded.

`python -m benchmarks.conversion [SEED]` prints the random statements that the manual's reading is of.
"""

import csv
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

import ontobn
from benchmarks.harness import DATA, ONTOBN, Row, command
from benchmarks.loading import DOID
from ontobn.ontology.terms import curie

FOLDER = DATA / "disease-ontology"
SUBSET = FOLDER / "DO_infectious_disease_slim.owl"
SYMPTOMS = FOLDER / "imports" / "symp_import.owl"
UNSEEN = FOLDER / "NCIthesaurus-subset-2026.obo.gz"
SAMPLE_SEED = 32
Pairs = set[tuple[str, str]]


def curated() -> Pairs:
    with (FOLDER / "curated-symptoms-2026.tsv").open(encoding="utf-8") as stream:
        return {(row["disease"], row["symptom"]) for row in csv.DictReader(stream, delimiter="\t")}


def grounded(conversion: ontobn.Conversion, *, qualified: bool = True) -> Pairs:
    rows = (
        row for row in conversion.rows if row.relation == "has_symptom" and (qualified or not row.qualifier)
    )
    return {(row.disease, row.term) for row in rows if row.term.startswith("SYMP:")}


def exact_labels() -> Pairs:
    """The baseline: split on the token, and take what is a symptom's label to the letter."""
    labels = {one.label.lower(): curie(one.iri) for one in ontobn.load(SYMPTOMS).concepts.values()}
    return {
        (curie(disease.iri), labels[phrase])
        for disease in ontobn.load(SUBSET).concepts.values()
        for part in re.split(r"has[_ ]symptom\s", " ".join(disease.definitions))[1:]
        if (phrase := re.split(r"[,.]| and $| or $", part)[0].strip().lower()) in labels
    }


def precision_and_recall(found: Iterable[tuple[str, str]]) -> tuple[float, float]:
    """Only the diseases that the curators' file covers are scored."""
    truth = curated()
    diseases = {disease for disease, _ in truth}
    scored = {pair for pair in found if pair[0] in diseases}
    return len(scored & truth) / len(scored), len(scored & truth) / len(truth)


def rows(folder: Path) -> Iterator[Row]:
    ours = command(*ONTOBN, "convert-do", DOID, "-o", folder / "hub.owl", "--report", folder / "report.csv")
    script = Path(__file__).parent / "peers" / "extract_script.py"
    bare = command(sys.executable, script, "owlready2", DOID, folder / "saved.owl")
    yield Row("`convert-do`, full 2021 release", ours, "owlready2, parse and save only", bare, 0.33)

    conversion = ontobn.convert_do(SUBSET, folder / "subset.owl", terms=SYMPTOMS, text_only=True)
    print("\n| Symptoms of the 2026 subset | Precision | Recall |\n|---|---|---|")
    methods = {
        "`convert-do --text-only`": grounded(conversion),
        "The same, leaving out symptoms with a qualifier": grounded(conversion, qualified=False),
        "Exact labels": exact_labels(),
    }
    for name, found in methods.items():
        print("| {} | {:.3f} | {:.3f} |".format(name, *precision_and_recall(found)))


def sample(folder: Path, seed: int = SAMPLE_SEED) -> Iterator[str]:
    """100 random statements about diseases that are mostly not infectious, each with its words.

    They are chosen by a hash, so a change to other statements does not draw them anew.
    """
    ontobn.convert_do(UNSEEN, path := folder / "unseen.owl", terms=FOLDER / "ext.owl", text_only=True)
    hub = ontobn.load(path)

    def rank(one: ontobn.Statement) -> bytes:
        return sha256(f"{seed} {one.cause} {one.effect}".encode()).digest()

    for one in sorted(hub.statements, key=rank)[:100]:
        cause, effect = (hub.concepts[iri].label for iri in (one.cause, one.effect))
        yield f"{cause} -> {effect} (level {one.level})\t" + "\t".join(one.remarks)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(*sample(Path(scratch), *map(int, sys.argv[1:])), sep="\n")

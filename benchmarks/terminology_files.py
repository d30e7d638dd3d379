"""A synthetic terminology, annotated as OBO ontologies are, and a small hub that imports it."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

OBO = "http://purl.obolibrary.org/obo/"
_SPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "obo": OBO,
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
}
_PREFIXES = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in _SPACES.items())


class Term(NamedTuple):
    id: str
    label: str
    definition: str
    synonyms: list[str]
    xrefs: list[str]
    parents: list[str]


def terms(size: int) -> Iterator[Term]:
    """Each lies beneath an earlier one drawn at random, and one in five beneath a second."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghilmnoprstu", k=rng.randint(4, 11))) for _ in range(20_000)]

    def phrase(length: int) -> str:
        return " ".join(rng.choices(words, k=length))

    for number in range(size):
        above = {rng.randrange(number) for _ in range(1 + (rng.random() < 0.2))} if number else set()
        yield Term(
            f"SYN_{number:07}",
            phrase(3).capitalize(),
            f"{phrase(16).capitalize()}.",
            [phrase(3), phrase(2)],
            [f"{source}:C{rng.randrange(10**7):07}" for source in ("ONE", "TWO")],
            [f"SYN_{one:07}" for one in sorted(above)],
        )


def write_terminology(path: Path, size: int) -> Path:
    """In RDF/XML, Turtle, OBO or OBO Graphs JSON, as the suffix says."""
    with path.open("w", encoding="utf-8") as stream:
        write = {".owl": _rdfxml, ".ttl": _turtle, ".obo": _obo, ".json": _obo_graphs}[path.suffix]
        stream.writelines(write(terms(size)))
    return path


def write_hub(path: Path, size: int, statements: int = 100) -> list[str]:
    """Statements among 60 of the terminology's classes, drawn at random. Gives their labels."""
    rng = random.Random(1)
    wanted = set(rng.sample(range(size), 60))
    chosen = [one for number, one in enumerate(terms(size)) if number in wanted]
    lines = [f"<http://example.org/hub> a owl:Ontology ; owl:imports <{OBO}syn.owl> ."]
    for _ in range(statements):
        cause, effect = (chosen[place].id for place in sorted(rng.sample(range(len(chosen)), 2)))
        on = f"owl:onProperty <http://example.org/hub#dependsOn{rng.randint(1, 4)}>"
        lines.append(
            f"obo:{effect} rdfs:subClassOf [ a owl:Restriction ; {on} ; owl:someValuesFrom obo:{cause} ] ."
        )
    path.write_text(_PREFIXES + "\n".join(lines), encoding="utf-8")
    return [one.label for one in chosen]


def _rdfxml(found: Iterator[Term]) -> Iterator[str]:
    spaces = "".join(f' xmlns:{prefix}="{iri}"' for prefix, iri in _SPACES.items())
    yield f'<?xml version="1.0"?>\n<rdf:RDF{spaces}>\n<owl:Ontology rdf:about="{OBO}syn.owl"/>\n'
    for one in found:
        texts = [
            ("rdfs:label", one.label),
            ("obo:IAO_0000115", one.definition),
            ("oboInOwl:id", one.id.replace("_", ":")),
            *(("oboInOwl:hasExactSynonym", text) for text in one.synonyms),
            *(("oboInOwl:hasDbXref", text) for text in one.xrefs),
        ]
        yield f'<owl:Class rdf:about="{OBO}{one.id}">\n'
        yield from (f'    <rdfs:subClassOf rdf:resource="{OBO}{up}"/>\n' for up in one.parents)
        yield from (f"    <{tag}>{text}</{tag}>\n" for tag, text in texts)
        yield (
            f'</owl:Class>\n<owl:Axiom>\n    <owl:annotatedSource rdf:resource="{OBO}{one.id}"/>\n'
            f'    <owl:annotatedProperty rdf:resource="{OBO}IAO_0000115"/>\n'
            f"    <owl:annotatedTarget>{one.definition}</owl:annotatedTarget>\n"
            f"    <oboInOwl:hasDbXref>{one.xrefs[0]}</oboInOwl:hasDbXref>\n</owl:Axiom>\n"
        )
    yield "</rdf:RDF>\n"


def _turtle(found: Iterator[Term]) -> Iterator[str]:
    yield f"{_PREFIXES}<{OBO}syn.owl> a owl:Ontology .\n"
    for one in found:
        yield f'obo:{one.id} a owl:Class ;\n    rdfs:label "{one.label}" ;\n    obo:IAO_0000115 "{one.definition}" ;\n'
        yield from (f"    rdfs:subClassOf obo:{up} ;\n" for up in one.parents)
        yield from (f'    oboInOwl:hasExactSynonym "{text}" ;\n' for text in one.synonyms)
        yield from (f'    oboInOwl:hasDbXref "{text}" ;\n' for text in one.xrefs)
        yield (
            f'    oboInOwl:id "{one.id.replace("_", ":")}" .\n[] a owl:Axiom ; owl:annotatedSource obo:{one.id} ;\n'
            f'    owl:annotatedProperty obo:IAO_0000115 ;\n    owl:annotatedTarget "{one.definition}" ;\n'
            f'    oboInOwl:hasDbXref "{one.xrefs[0]}" .\n'
        )


def _obo(found: Iterator[Term]) -> Iterator[str]:
    yield "format-version: 1.2\nontology: syn\n"
    for one in found:
        yield f"\n[Term]\nid: {one.id.replace('_', ':')}\nname: {one.label}\n"
        yield f'def: "{one.definition}" [{one.xrefs[0]}]\n'
        yield from (f'synonym: "{text}" EXACT []\n' for text in one.synonyms)
        yield from (f"xref: {text}\n" for text in one.xrefs)
        yield from (f"is_a: {up.replace('_', ':')}\n" for up in one.parents)


def _obo_graphs(found: Iterator[Term]) -> Iterator[str]:
    edges = []
    yield f'{{"graphs": [{{"id": "{OBO}syn.owl", "nodes": [\n'
    for number, one in enumerate(found):
        meta = {
            "definition": {"val": one.definition, "xrefs": one.xrefs[:1]},
            "synonyms": [{"pred": "hasExactSynonym", "val": text} for text in one.synonyms],
            "xrefs": [{"val": text} for text in one.xrefs],
        }
        yield ",\n" if number else ""
        yield json.dumps({"id": OBO + one.id, "lbl": one.label, "type": "CLASS", "meta": meta})
        edges += [json.dumps({"sub": OBO + one.id, "pred": "is_a", "obj": OBO + up}) for up in one.parents]
    yield '], "edges": [\n' + ",\n".join(edges) + "]}]}\n"

"""A hub that is written in bulk has the bytes of one that is written triple by triple."""

import random
from dataclasses import replace
from pathlib import Path

import pyoxigraph
import pytest

import ontobn
from ontobn.ontology.editing.authoring import commonest_base
from ontobn.ontology.syntax.triples import text
from ontobn.ontology.syntax.writing import serialized, syntax_for
from ontobn.ontology.terms import DCTERMS
from ontobn.translators.hub_documents import ontology_document, triples_of
from tests.hubs import NS, hub_of, random_hub, sketch

TEXTS = [
    "plain",
    "plain text",
    '"é" \\ <&> \'',
    "{0} %s {",
    "a .\nb\r\t\u2028",
    "1",
    "<~:000000001~>",
    "",
    " ",
    'a"@en',
]


def assert_same_bytes(hub):
    for path in map(Path, ("hub.ttl", "hub.owl", "hub.nt", "hub.jsonld")):
        prefixes = {"": commonest_base(hub.concepts)}
        assert ontology_document(hub, path) == serialized(
            triples_of(hub), syntax_for(path), path, prefixes=prefixes
        )


@pytest.mark.parametrize("seed", range(30))
def test_random_hubs(seed):
    rng, (hub, *_) = random.Random(seed), random_hub(seed, lags=True)

    def texts():
        return tuple(rng.sample(TEXTS, rng.choice([0, 0, 1, 3])))

    noted = {
        one._replace(
            citations=texts(),
            remarks=texts(),
            sign=rng.choice([None, "+", "-"]),
            probability=rng.choice([None, None, 0.0, 1.0, 1e-12, 2.5e-07, 1 / 3]),
            count=rng.choice([None, None, 0, 12]),
        )
        if rng.random() < 0.8
        else one: None
        for one in hub.statements
        for _ in range(1 + seed % 3)
    }
    concepts = {
        iri: one._replace(other_labels=texts(), synonyms=texts(), definitions=texts(), remarks=texts())
        for iri, one in hub.concepts.items()
    }
    assert_same_bytes(replace(hub, statements=tuple(noted), concepts=concepts))


def test_hubs_of_odd_shapes():
    hub = sketch("A>B B>C", scale=1)
    for iri in NS[:-1], f"{DCTERMS}source", f"{NS}a&b'é", "a:first", "z:last":
        statements = (*hub.statements, ontobn.Statement(f"{NS}A", iri, citations=("One",)))
        concepts = {**hub.concepts, iri: ontobn.Concept(iri, "Odd")}
        assert_same_bytes(replace(hub, concepts=concepts, statements=statements))
    assert_same_bytes(
        hub_of([ontobn.Statement("a%28.", "a"), ontobn.Statement("a", "a/b"), ontobn.Statement("a", "1")])
    )
    assert_same_bytes(replace(hub, statements=hub.statements * 2))
    assert_same_bytes(hub_of([]))
    assert_same_bytes(ontobn.load("example:radonc"))


def test_text_is_spelt_as_the_parser_spells_it():
    characters = [chr(code) for code in range(0x11000) if not 0xD800 <= code < 0xE000]
    assert [one for one in characters if text(one) != str(pyoxigraph.Literal(one))] == []

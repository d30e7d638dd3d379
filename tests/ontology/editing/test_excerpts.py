"""An edit of an excerpt gives what an edit of the whole document does."""

import random
from dataclasses import fields
from functools import partial

import pytest

import ontobn
from ontobn.extraction import files
from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.editing import excerpts
from ontobn.ontology.syntax.blocks import Blocks
from ontobn.ontology.syntax.documents import Document
from tests.hubs import NS, cited, some

NAMES = [f"C{number}" for number in range(30)]
PROPERTIES = [":dependsOn", ":dependsOn2", ":causalFactorOf3", ":worsens", ":p7", "obo:RO_0002452", ":partOf"]
SCHEMA = """
<http://example.org/hub> a owl:Ontology .
:worsens rdfs:subPropertyOf :p8 . :p8 rdfs:label "causal factor of 2" . :p7 rdfs:label "depends on 4" .
:nciId a owl:AnnotationProperty .
"""
CITATIONS = ["One (2001)", 'Two <&> "é" _:b1\n:C3 a owl:Class .\r\t(2002)', "Three"]


def random_axioms(rng, count, *, plain=False):
    """Each shape that extraction reads, and unless `plain`, those that only RDF is sure to keep."""

    def name():
        return f":{rng.choice(NAMES)}"

    def link():
        union = f"[ a owl:Class ; owl:unionOf ({name()} {name()}) ]"
        return some(rng.choice(PROPERTIES), name() if plain else rng.choice([name(), name(), union]))

    def notes():
        return rng.choice(['rdfs:comment "One (2001)", "Three"', 'rdfs:comment "Three"'])

    shapes = [
        lambda: f"{name()} rdfs:subClassOf {link()} .",
        lambda: f"{name()} rdfs:subClassOf {link()} .",
        lambda: f"{name()} rdfs:subClassOf {name()} .",
    ]
    odd = [
        lambda: cited(name(), link(), notes()),
        lambda: cited(name(), link(), notes()),
        lambda: cited(name(), link(), notes()),
        lambda: f"{name()} owl:equivalentClass [ a owl:Class ; owl:intersectionOf ({name()} {link()}) ] .",
        lambda: f"{name()} owl:equivalentClass [ owl:unionOf ({name()} {name()} {link()}) ] .",
        lambda: f"{link()} owl:equivalentClass {name()} .",
        lambda: f"{link()} rdfs:subClassOf {name()} .",
        lambda: f"{name()} owl:intersectionOf ({name()} {link()}) .",
        lambda: f"{name()} rdfs:subClassOf [ owl:onProperty :dependsOn ; owl:allValuesFrom {name()} ] .",
        lambda: f"{name()} {rng.choice(PROPERTIES)} {name()} .",
        lambda: f"{name()} owl:deprecated true .",
        lambda: f'{name()} :nciId "C{rng.randrange(100, 999)}" .',
        lambda: cited(name(), link(), rng.choice(["ontobn:lag 1", "ontobn:lag 7", "dcterms:source []"])),
        lambda: (
            f"{name()} rdfs:subClassOf _:s{(n := rng.random())}x . {name()} rdfs:subClassOf _:s{n}x . "
            f"_:s{n}x owl:onProperty :dependsOn ; owl:someValuesFrom {name()} ."
        ),
    ]
    return "\n".join(rng.choice(shapes if plain or rng.random() < 0.5 else odd)() for _ in range(count))


def random_edit(rng, hub):
    iris = list(hub.concepts)
    label = rng.choice([f"{rng.choice('AMz')}{rng.randrange(4)}", hub.concepts[rng.choice(iris)].label])
    old = rng.choice(hub.statements)
    cause, effect = old[:2] if rng.random() < 0.3 else rng.sample(iris, 2)
    edits = [
        partial(
            ontobn.add_statement,
            cause=cause,
            effect=effect,
            level=rng.choice([old.level, rng.randint(1, 4)]),
            citations=rng.sample(CITATIONS, rng.randrange(3)),
            lag=int(rng.random() < 0.3),
            stated_on=rng.choice(["cause", "effect"]),
        ),
        partial(
            ontobn.remove_statement,
            cause=old.cause,
            effect=old.effect,
            citation=rng.choice([None, *old.citations]),
        ),
        partial(
            ontobn.add_concept,
            label=label,
            parents=rng.sample(iris, rng.randrange(2)),
            synonyms=rng.sample(["alias"], rng.randrange(2)),
            states=rng.choice([(), ("low", "high"), ("no", "yes")]),
        ),
        partial(ontobn.remove_concept, name=rng.choice(iris)),
    ]
    return rng.choices(edits, [4, 4, 3, 0.5])[0]


def outcome(edit, source):
    try:
        return edit(source).summary
    except ontobn.OntobnError as error:
        return type(error)


def said(graph):
    values = {field.name: getattr(graph, field.name) for field in fields(DependencyGraph)}
    found = [
        graph.names.candidates(name) for name in ("alias", *(one.label for one in graph.concepts.values()))
    ]
    return values | {"order": list(graph.concepts), "found": found}


@pytest.mark.parametrize(
    ("suffix", "seed"),
    [
        *((suffix, 10 * n + k) for k, suffix in enumerate([".ttl", ".owl", ".nt"]) for n in range(2)),
        (".jsonld", 4),
        (".ofn", 5),
    ],
)
def test_random_edits_give_what_loading_and_editing_the_whole_do(turtle, monkeypatch, suffix, seed):
    rng, plain = random.Random(seed), suffix == ".ofn"
    declared = "".join(
        f':{name} a owl:Class ; rdfs:label "{name} x" .' for name in NAMES[: 30 if plain else 26]
    )
    declared += "".join(f"{one} a owl:ObjectProperty ." for one in PROPERTIES if plain)
    if seed % 2 and not plain:
        turtle(f"<http://example.org/more> a owl:Ontology . {random_axioms(rng, 6)}", "more.ttl")
        declared += "<http://example.org/hub> owl:imports <http://example.org/more> ."
    source = turtle((not plain) * SCHEMA + declared + random_axioms(rng, 30, plain=plain))
    path, whole = (source.with_name(stem + suffix) for stem in ("local", "whole"))
    for target in (path, whole):
        ontobn.add_concept(source, "First", output=target)
    assert Blocks.of(path.read_bytes()) or suffix in (".ofn", ".jsonld")
    copy = ontobn.working_copy(path)
    for _ in range(3 if suffix in (".ofn", ".jsonld") else 10):
        edit = random_edit(rng, copy.hub)
        with monkeypatch.context() as patch:
            patch.setattr(Blocks, "of", lambda *_, **__: None)
            patch.setattr(files.cache, "recall", lambda *_: None)
            patch.setattr(files.cache, "remember", lambda *_: None)
            expected = outcome(edit, whole)
            afresh = ontobn.load(whole)
        assert outcome(edit, copy) == outcome(edit, path) == expected
        assert copy.data == path.read_bytes() == whole.read_bytes()
        assert said(copy.hub) == said(ontobn.load(path)) == said(afresh)


@pytest.fixture(params=[".ttl", ".owl", ".nt"])
def chain(request, tmp_path):
    """A hub of 300 concepts in our own layout."""
    rows = "".join(f"C{n},C{n + 1},Synthetic source {n}\n" for n in range(299))
    (sheet := tmp_path / "chain.csv").write_text("cause,effect,citation\n" + rows)
    (path,) = ontobn.save(ontobn.load(sheet), sheet.with_suffix(request.param))
    ontobn.load(path)
    return path


EDITS = [
    partial(ontobn.add_statement, cause="C3", effect="C70", level=3, citations="New (2020)"),
    partial(ontobn.remove_statement, cause="C150", effect="C151"),
    partial(ontobn.add_concept, label="Zebra", parents="C5", states=["no", "yes"]),
]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_no_edit_or_later_load_parses_the_whole(chain, monkeypatch, line_end):
    chain.write_bytes(chain.read_bytes().replace(b"\n", line_end))
    hub, space = ontobn.load(chain), ontobn.Workspace(chain.with_name("kept"))
    with monkeypatch.context() as patch:
        patch.setattr(Document, "content", _only_small(Document.content))
        patch.delattr(excerpts.Excerpt, "rest")
        space.edit_copy(hub, chain, EDITS[0], "chain")
        assert all(space.edit("chain", edit) for edit in EDITS[1:])
        assert all(edit(chain) for edit in EDITS)
        assert said(ontobn.load(chain)) == said(space.hub("chain"))
    assert space.file("chain").stored == chain.read_bytes()
    assert chain.read_bytes().count(line_end) == chain.read_bytes().count(b"\n")


def _only_small(content):
    def parsed(document):
        assert document.stored.count(b"Synthetic source") < 30
        return content.func(document)

    return property(parsed)


@pytest.mark.parametrize(
    "more",
    [
        f"<{NS}B> rdfs:subClassOf {some(':dependsOn', ':A')} .\n",
        f"<{NS}\\u0042> rdfs:subClassOf _:x .\n_:x owl:onProperty :dependsOn ;\n\towl:someValuesFrom :A .\n",
        ":B rdfs:subClassOf _:x .\n_:x owl:onProperty :dependsOn ;\n\towl:someValuesFrom :A .\n",
    ],
    ids=["nested", "spelt otherwise", "in our layout, out of order"],
)
def test_what_was_typed_into_the_file_is_found(turtle, more):
    classes = "".join(f":{name} a owl:Class ." for name in "ABCDEFG")
    ontobn.add_concept(path := turtle(f"{classes} :B rdfs:subClassOf {some(':dependsOn2', ':A')} ."), "H")
    path.write_text(path.read_text() + more + ":X a owl:Class .\n:Y a owl:Class .\n")
    assert len(ontobn.remove_statement(path, "A", "B").removed) == 2
    assert "someValuesFrom" not in path.read_text()


def test_an_undeclared_class_goes_with_its_last_statement(turtle):
    """An excerpt has the axiom on Retired, but does not know that this is deprecated."""
    link = some(":dependsOn", ":Undeclared")
    classes = "".join(f":{name} a owl:Class ." for name in "ABXYZ")
    body = f":B rdfs:subClassOf {link} . {link} owl:equivalentClass :Retired . :Retired owl:deprecated true ."
    ontobn.add_concept(path := turtle(classes + body), "zz")
    copy = ontobn.working_copy(path)
    (gone,) = ontobn.remove_statement(copy, "Undeclared", "B").removed_concepts
    assert (gone.label, "Undeclared" in copy.hub) == ("Undeclared", False)


def test_blocks_that_do_not_read_back_are_not_written(chain, monkeypatch):
    before, serialized = chain.read_bytes(), excerpts.serialized
    monkeypatch.setattr(excerpts, "serialized", lambda *a, **k: serialized(*a, **k).replace(b"New", b"Old"))
    with pytest.raises(ontobn.FileError, match="would not read back"):
        EDITS[0](chain)
    assert chain.read_bytes() == before


def test_a_new_blank_node_takes_no_label_that_is_in_use(turtle):
    ontobn.add_concept(path := turtle("".join(f":{name} a owl:Class ." for name in "ABCDEFG")), "H")
    ontobn.add_statement(path, "A", "B")
    ontobn.add_statement(path, "C", "D")
    text = path.read_text()
    label = text.partition(":D a owl:Class ;\n\trdfs:subClassOf ")[2].split()[0]
    ontobn.remove_statement(path, "C", "D")
    ontobn.add_statement(path, "A", "E")
    other = path.read_text().partition(":E a owl:Class ;\n\trdfs:subClassOf ")[2].split()[0]
    path.write_text(path.read_text().replace(other, label))
    ontobn.add_statement(path, "C", "D")
    afresh = ontobn.load_files(ontobn.MemoryFile("hub.ttl", path.read_bytes())).hub
    assert [one.cause[-1] + one.effect[-1] for one in afresh.statements] == ["AB", "AE", "CD"]


def test_a_copy_whose_data_was_replaced_is_read_again(chain):
    copy = ontobn.working_copy(chain)
    EDITS[0](copy)
    EDITS[1](chain)
    copy.data = chain.read_bytes()
    assert EDITS[2](copy).summary == EDITS[2](chain).summary
    assert said(copy.hub) == said(ontobn.load(chain))

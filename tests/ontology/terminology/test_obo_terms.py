"""An index of OBO is the same whether or not the usual terms go through the general reader."""

import random

import pytest

from ontobn.ontology.syntax import parts, workers
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.terminology import digesting, indexing
from ontobn.ontology.terminology.index import Terminology

HEAD = """format-version: 1.4
default-namespace: all
idspace: ex http://example.org/x#
idspace: odd urn:odd:
idspace: skos http://www.w3.org/2004/02/skos/core#
idspace: oboInOwl http://www.geneontology.org/formats/oboInOwl#
owl-axioms: SubClassOf(<http://example.org/x#0> <http://example.org/x#1>)
"""
RELATIONS = """[Typedef]
id: part_of
xref: BFO:0000050
[Typedef]
id: never_in
xref: RO:0002161
is_metadata_tag: true
[Typedef]
id: meaning
xref: IAO:0000115
is_metadata_tag: true
"""
LINES = [
    *("name: {text}", "comment: {text}", "created_by: {text}", "creation_date: 2020-01-01T00:00:00Z"),
    *('def: "{text}" []', 'def: "{text}" [{xref}, {xref} "note"]', 'synonym: "{text}" EXACT [{xref}]'),
    *('synonym: "{text}" EXACT layperson []', 'synonym: "{text}" BROAD []', 'synonym: "{text}" []'),
    *("xref: {xref}", 'xref: {xref} "note"', "alt_id: {id}", "namespace: own", "subset: slim"),
    *("is_a: {id}", "is_a: {id}", "is_a: oboInOwl:ObsoleteClass", "is_a: owl:Thing", "disjoint_from: {id}"),
    *("is_obsolete: true", "is_obsolete: false", "replaced_by: {id}", "consider: {id}"),
    *("relationship: part_of {id}", "relationship: ex:near {id}", "relationship: never_in {id}"),
    *(
        "relationship: RO:0002161 {id}",
        "relationship: part_of {id} {{cardinality=2}} !",
        "equivalent_to: {id}",
    ),
    *("intersection_of: {id}", "intersection_of: part_of {id}", "intersection_of: never_in {id}"),
    *(
        'property_value: rank "{text}" xsd:string',
        "property_value: ex:see {id}",
        "property_value: rdfs:seeAlso {id}",
    ),
    *(f'property_value: {name} "Said" xsd:string' for name in ("skos:altLabel", "meaning", "NCI_id")),
]
ENDS = [
    *[""] * 12,
    " ! note",
    ' {source="a"}',
    ' {xref="A:1", comment="b, c"} ! note',
    ' {gci_filler="A:1"}',
    " ",
]
WORDS = [*["dry", "Mouth", " ", " ", "é", "5%"] * 3, *r"\n \" \: \\ \! \W \{ ! { } [ ] : , '".split(), "\xa0"]
XREFS = [
    "A:1",
    "ICD:1.2-3",
    "plain",
    r"url:http\://a.org/b",
    "http://a.org/b?c=d",
    r"W:A_(b)\,c",
    "é:1",
    "ex:1",
]


def content_of(document, path):
    """All that an index answers from, whichever of its rows holds it."""
    indexing.write_index(document, path)
    index = Terminology(path, "", is_imported=False)
    facts = {(iri, key, text) for iri, said in index.everything() for key in said for text in said[key]}
    parents = {text for _, key, text in facts if key == "parent"}
    return facts, {iri: set(index.beneath(iri)) for iri in parents}, index.summary._replace(rows=0)


def compare(path, monkeypatch, tmp_path):
    """Gives the share of the terms that the general reader was spared."""
    document, texts = Document(path.name, path), []
    parse_text = digesting.parse_text
    with monkeypatch.context() as patch:
        patch.setattr(workers, "FEW_PARTS", 1000)
        patch.setattr(indexing, "_digests_of_whole", None)
        patch.setattr(
            digesting, "parse_text", lambda text, name: parse_text(texts.append(text) or text, name)
        )
        found = content_of(document, tmp_path / "direct")
    monkeypatch.setattr(parts, "_LONGEST", 0)
    monkeypatch.setattr(parts, "PART", 1 << 40)
    for one, wanted in zip(found, content_of(document, tmp_path / "general"), strict=True):
        assert one == wanted
    return 1 - "".join(texts).count("[Term]") / document.text().count("[Term]")


def test_random_terms(file, monkeypatch, tmp_path):
    rng = random.Random(0)

    def identifier():
        return f"{rng.choice(['A', 'A', 'A', 'A', 'ex', 'ex', 'a_b', 'odd'])}:{rng.randrange(3000)}"

    def line():
        text = "x" + "".join(rng.choices(WORDS, k=3))
        return rng.choice(LINES).format(text=text, xref=rng.choice(XREFS), id=identifier()) + rng.choice(ENDS)

    terms = [
        f"[Term]\nid: {identifier()}\n" + "".join(f"{line()}\n" for _ in range(rng.randrange(4)))
        for _ in range(2000)
    ]
    terms.insert(1000, RELATIONS)
    monkeypatch.setattr(parts, "PART", 60_000)
    assert compare(file("\n".join([HEAD, *terms]), "terms.obo"), monkeypatch, tmp_path) > 0.3


@pytest.mark.parametrize(
    "name",
    [
        *(f"ontologies/{name}" for name in ("go-nucleus.obo.gz", "ogms.obo.gz", "taxrank.obo")),
        "disease-ontology/DO_infectious_disease_slim.obo",
        "disease-ontology/HumanDO-2015-03-27.obo.gz",
        "disease-ontology/NCIthesaurus-subset-2026.obo.gz",
        "hpo/hp.obo.gz",
    ],
)
def test_real_files(name, data, monkeypatch, tmp_path):
    monkeypatch.setattr(digesting, "_refuse_dependency", lambda _: None)
    assert compare(data / name, monkeypatch, tmp_path) > 0.4

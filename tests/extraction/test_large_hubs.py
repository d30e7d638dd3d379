"""The ways that a large hub takes give what the general way does: reading in parts, and the cache that `save` fills."""

import random
from dataclasses import fields, replace

import pytest

import ontobn
from ontobn import files
from ontobn.extraction import cache, terminologies
from ontobn.extraction import files as extraction
from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.syntax import imports, parts, workers
from ontobn.ontology.terms import DCTERMS, OWL
from tests.hubs import NS, cited, random_hub, sketch, some

TEXTS = [
    *(
        "plain",
        " plain ",
        "",
        " ",
        "\u00a0x\n",
        'é "<&>" \\',
        "a .\nb\r\nc",
        "%s {0}",
        "007",
        "\u2028\x85z",
        "a; b",
    ),
    *("Smith (2007)", "Jones 1999;12:2001", "PMID:20031999", "\n\t<owl:Class>"),
]


def awkward_hub(seed):
    """With unions, lags and copies, texts that are padded, blank or repeated, and concepts that are only used."""
    rng, (hub, *_) = random.Random(seed), random_hub(seed, lags=True)

    def texts():
        return tuple(rng.choices(TEXTS, k=rng.choice([0, 0, 0, 1, 3])))

    def sometimes(*values):
        return rng.choice([None, None, *values])

    def varied(one):
        bare = ontobn.Statement(*one[:3], stated_on=one.stated_on, heritable=rng.random() < 0.8)
        if rng.random() < 0.4:
            return bare._replace(lag=rng.choice([0, 0, 1]), origins=texts()[:1])
        return bare._replace(
            citations=texts(),
            year=sometimes(1990),
            lag=one.lag,
            remarks=texts(),
            sign=sometimes("+", "-"),
            probability=sometimes(0, 1e-12, 1 / 3),
            count=sometimes(0, 7),
        )

    concepts = {
        iri: one._replace(
            label=sometimes(*TEXTS[:6]) or one.label,
            node_id=sometimes(" N "),
            **{name: texts() for name in ontobn.Concept._fields[3 : ontobn.Concept._fields.index("node_id")]},
        )
        for iri, one in hub.concepts.items()
        if rng.random() < 0.9
    }
    statements = tuple(varied(one) for one in hub.statements for _ in range(rng.randint(1, 3)))
    return replace(
        hub, concepts=concepts, statements=statements, scale=replace(hub.scale, strongest=1 + seed % 2 * 3)
    )


def all_of(graph):
    """As text, which tells 0 from 0.0 and shows the order of a mapping."""
    parts = {one.name: getattr(graph, one.name) for one in fields(DependencyGraph)}
    return repr(parts | {"statements": list(graph.statements), "problems": list(graph.problems)})


def read_whole(path):
    documents = extraction.closure_of(path, "skip", indexed=False).documents
    return all_of(extraction.graph_of_documents(documents, extraction.ExtractionOptions()))


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ONTOBN_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def all_are_cached(monkeypatch):
    monkeypatch.setattr(terminologies, "LARGE", 0)


@pytest.fixture
def all_are_cut(monkeypatch):
    monkeypatch.setattr("ontobn.ontology.syntax.documents._READ_AT_ONCE", 0)
    monkeypatch.setattr(parts, "PART", 700)
    monkeypatch.setattr(workers, "WORKERS", 1)


@pytest.mark.parametrize("suffix", [".owl", ".ttl", ".nt"])
def test_what_save_caches_is_what_the_file_gives(all_are_cached, suffix, tmp_path, monkeypatch):
    for seed in range(30):
        if not (hub := awkward_hub(seed)).statements:
            continue
        (path,) = ontobn.save(hub, tmp_path / f"hub{seed}{suffix}")
        with monkeypatch.context() as patch:
            patch.setattr(extraction, "graph_of_documents", None)
            cached = all_of(ontobn.load(path))
        assert cached == read_whole(path), seed
    document = imports.Document("", path)
    assert tuple(cache.recall("names", document.digest)) == document.names


@pytest.mark.parametrize("suffix", [".jsonld", ".owx", ".ofn", ".omn", ".ttl.gz"])
def test_other_syntaxes_are_parsed(all_are_cached, suffix, tmp_path):
    (path,) = ontobn.save(sketch("A>B"), tmp_path / f"hub{suffix}")
    assert cache.recall("imports", imports.Document("", path).digest) is None


@pytest.mark.parametrize(
    "odd",
    [
        *(
            {"cause": iri}
            for iri in (f"{OWL}Thing", f"{DCTERMS}source", "relative", f"{NS}a/../b", NS[:-1], "a:é")
        ),
        *({"year": 12}, {"lag": 2}, {"probability": 1.5}, {"sign": "up"}),
    ],
)
def test_odd_hubs_are_not_cached_wrongly(all_are_cached, odd, tmp_path):
    hub = sketch("A>B B>C")
    hub = replace(hub, statements=(hub.statements[0]._replace(**odd), hub.statements[1]))
    for path in ontobn.save(hub, tmp_path / "hub.owl", tmp_path / "hub.ttl"):
        assert all_of(ontobn.load(path)) == read_whole(path)


@pytest.mark.parametrize("suffix", [".owl", ".ttl", ".nt.gz"])
def test_parts_give_what_the_whole_does(all_are_cut, suffix, tmp_path):
    cut = 0
    for seed in range(8):
        (path,) = ontobn.save(awkward_hub(seed), tmp_path / f"hub{seed}{suffix}")
        assert all_of(ontobn.load(path)) == read_whole(path), seed
        cut += extraction.closure_of(path, "skip").documents[0]._in_parts is not None
    assert cut == 8


def test_a_cut_within_a_text_loses_nothing(all_are_cut, turtle):
    source = 'dcterms:source """' + "Line .\n" * 300 + '"""'
    path = turtle(
        cited(":X", some(":dependsOn", ":Y"), source) + f"\n:Z rdfs:subClassOf {some(':dependsOn', ':Y')} ."
    )
    assert len(ontobn.load(path).statements) == 2
    assert all_of(ontobn.load(path)) == read_whole(path)


@pytest.mark.parametrize(
    "directive", ["@prefix : <x:> .", "@prefix : # Ours\n<x:> .", "PREFIX # Ours\n: <x:>"]
)
def test_a_prefix_that_changes_holds_for_all_later_parts(all_are_cut, turtle, directive):
    axioms = "".join(f":X{n} rdfs:subClassOf {some('<y:#dependsOn>', ':Y')} .\n" for n in range(40))
    path = turtle(f"{axioms}{directive}\n{axioms}")
    assert len(ontobn.load(path).statements) == 80


def test_joined_files_keep_their_own_bases(all_are_cut, tmp_path):
    (path,) = ontobn.save(sketch(" ".join(f"A{n}>B" for n in range(9))), tmp_path / "hub.owl")
    text = path.read_text().replace(f'="{NS}A', '="#A')
    text = text[text.index("<rdf:RDF") :]
    path.write_text("".join(text.replace("<rdf:RDF", f'<rdf:RDF xml:base="http://{host}/"') for host in "ab"))
    assert len(ontobn.load(path).statements) == 18
    assert all_of(ontobn.load(path)) == read_whole(path)


def test_other_processes_read_a_file_that_is_too_large_to_hold(all_are_cut, tmp_path, monkeypatch):
    (path,) = ontobn.save(ontobn.load("example:radonc"), tmp_path / "hub.owl")
    whole = read_whole(path)
    monkeypatch.setattr(workers, "WORKERS", 2)
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    assert all_of(ontobn.load(path)) == whole


def test_a_file_that_is_cut_short_is_refused(all_are_cut, tmp_path):
    (path,) = ontobn.save(ontobn.load("example:radonc"), tmp_path / "hub.owl")
    data = path.read_bytes()
    path.write_bytes(data[: data.rindex(b"\t<owl:Class ")])
    with pytest.raises(ontobn.FileError, match="cut short"):
        ontobn.load(path)


def test_a_hub_that_is_too_large_to_hold_can_be_built_again(tmp_path, monkeypatch):
    (path,) = ontobn.save(sketch("A>B"), tmp_path / "hub.owl")
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    assert ontobn.save(sketch("A>B B>C"), path) == [path]

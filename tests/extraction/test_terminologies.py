"""A terminology that is indexed gives what it gives when it is read whole."""

import gzip
import pickle
import random
import re
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import ontobn
from benchmarks.terminology_files import terms, write_hub, write_terminology
from ontobn.api import workspaces
from ontobn.extraction import cache, terminologies
from ontobn.extraction.files import ExtractionOptions, closure_of, graph_of_documents
from ontobn.ontology.syntax import columns, parts, reading, workers
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.terminology import indexing
from ontobn.ontology.terms import PREFIXES
from ontobn.translators.networks.skeleton_json import to_json
from tests import referee
from tests.hubs import NS, arcs_of, cited, random_hub, some
from tests.reasoning.pruning.test_pruning_random import check_against_referee, extracted
from tests.syntaxes import HUBS

IMPORT = "<x:/hub> a owl:Ontology ; owl:imports <x:/terms> . "


@pytest.fixture(autouse=True)
def all_are_large(monkeypatch, tmp_path):
    monkeypatch.setenv("ONTOBN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(terminologies, "LARGE", 0)
    monkeypatch.setattr("ontobn.ontology.syntax.documents._READ_AT_ONCE", 0)


@pytest.fixture
def never_whole(monkeypatch):
    monkeypatch.setattr(indexing, "_digests_of_whole", None)


def read_whole(path):
    return ontobn.Hub.of(
        graph_of_documents(closure_of(path, "skip", indexed=False).documents, ExtractionOptions())
    )


def all_of(hub):
    mappings = hub.concepts, hub.children, hub.deprecated, hub.prefixes
    return *map(dict, mappings), hub.statements, hub.problems, hub.scale, tuple(hub.undeclared)


def indexed(path, count=1):
    hub = ontobn.load(path, imports="skip")
    assert len(hub.concepts.terminologies) == count
    return hub


def own_findings(hub, whole):
    own = set(hub.concepts.own_iris)
    of_concepts = "undeclared-concept", "doubled-label", "beneath-each-other"
    return [one for one in ontobn.check(whole) if one.check not in of_concepts or own & set(one.subjects)]


def indexes():
    return [path for path in cache.folder().iterdir() if path.read_bytes().startswith(b"SQLite")]


def test_pruning_equals_brute_force_with_the_concepts_in_a_terminology(tmp_path):
    for seed in range(90):
        hub, selected, filters = random_hub(seed, lags=seed % 2)
        ontobn.save(replace(hub, statements=()), tmp_path / "terms.ttl", force=True)
        ends = {iri: hub.concepts[iri]._replace(parents=()) for one in hub.statements for iri in one[:2]}
        (path,) = ontobn.save(replace(hub, concepts=ends), tmp_path / "hub.ttl", force=True)
        path.write_text(f"{path.read_text()}\n<x:/hub> owl:imports <terms.ttl> .")
        moved, whole = indexed(path), read_whole(path)
        check_against_referee(moved, selected, filters, referee.links(hub, selected, **filters))
        tops = random.Random(seed).sample(sorted(hub.concepts), 2)
        for options in {"hidden_causes": "keep"}, {"leaves_of": tops}, {"all": True}:
            found, wanted = (extracted(one, selected, filters, **options) for one in (moved, whole))
            assert to_json(found) == to_json(wanted)
        found, wanted = (one.extract(all=True, break_cycles=True) for one in (moved, whole))
        assert set(found.unconnected) <= set(wanted.unconnected)
        assert to_json(replace(found, unconnected=())) == to_json(replace(wanted, unconnected=()))


def test_what_several_documents_say_of_a_class_adds_up(turtle):
    names = [f":C{number}" for number in range(8)]
    facts = [
        *("{} a owl:Class", "{} rdfs:subClassOf {}", "{} rdfs:subClassOf {}", "{} owl:equivalentClass {}"),
        *(
            "{} owl:deprecated true",
            "{} rdfs:subClassOf oboInOwl:ObsoleteClass",
            "{} rdfs:subClassOf owl:Thing",
        ),
        *("{} rdfs:label 'One'@de", "{} rdfs:label 'two'", "{} rdfs:label ' CO '@en", "{} rdfs:label 'Co'"),
        *("{} oboInOwl:hasExactSynonym 'one'", "{} oboInOwl:hasDbXref 'NCI:C1'", "{} :NCI_id 'C2'"),
        *(
            "{} :definition 'Text.'",
            ":NCI_id a owl:AnnotationProperty",
            ":definition a owl:AnnotationProperty",
        ),
        *("{} ontobn:states 'a; b'", "{} ontobn:nodeId 'N_1'", "{} owl:unionOf ({} {})"),
        "{} owl:equivalentClass [ owl:intersectionOf ({} " + some(":partOf", "{}") + ") ]",
    ]
    link = f":C0 rdfs:subClassOf {some(':dependsOn', ':C1')} ."
    for seed in range(60):
        rng = random.Random(seed)
        first, second, own = (
            "".join(f"{one.format(*rng.choices(names, k=3))} .\n" for one in rng.choices(facts, k=10))
            for _ in "123"
        )
        turtle(f"<x:/terms> owl:imports <x:/more> . {first}", "terms.ttl"), turtle(second, "more.ttl")
        path = turtle(IMPORT + own + link)
        hub, whole = indexed(path, 2), read_whole(path)
        for name in "C3", f"{NS}c4", ":C5", "one", "two", "CO", "Co", "co", "ncit:c1", "C2", "n 1", "":
            assert hub.names.candidates(name) == whole.names.candidates(name), (seed, name)
            assert hub.search(name) == whole.search(name)
        assert [hub.children.get(NS + name[1:]) for name in names] == [
            whole.children.get(NS + name[1:]) for name in names
        ]
        assert (len(hub.concepts), indexed(path, 2).tree()) == (len(whole.concepts), whole.tree())
        other = turtle(IMPORT + "".join(rng.sample(own.splitlines(keepends=True), 6)) + link, "other.ttl")
        assert repr(ontobn.diff(indexed(path, 2), indexed(other, 2))) == repr(
            ontobn.diff(whole, read_whole(other))
        )
        assert all_of(hub) == all_of(indexed(path, 2)) == all_of(whole)
        assert list(ontobn.check(indexed(path, 2))) == own_findings(hub, whole)


@pytest.mark.parametrize("syntax", HUBS)
def test_every_syntax_in_small_parts(syntax, file, monkeypatch):
    monkeypatch.setattr(parts, "PART", 300)
    monkeypatch.setattr(workers, "FEW_PARTS", 1000)
    path = file(re.sub("dependsOn|causalFactorOf", "relatedTo", HUBS[syntax]), "terms.owl")
    assert all_of(indexed(path)) == all_of(read_whole(path))


@pytest.mark.parametrize("suffix", [".owl", ".ttl", ".obo", ".json"])
def test_a_gzipped_file_with_crlf_is_read_in_parts_by_other_processes(
    suffix, tmp_path, monkeypatch, never_whole
):
    monkeypatch.setattr(parts, "PART", 5000)
    plain = write_terminology(tmp_path / f"plain{suffix}", 200).read_bytes()
    (tmp_path / f"syn{suffix}.gz").write_bytes(gzip.compress(b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n")))
    write_hub(path := tmp_path / "hub.ttl", 200)
    assert all_of(indexed(path)) == all_of(read_whole(path))


@pytest.mark.parametrize(
    "name",
    ["ROO.owl", "ogms.obo.gz", "taxrank.obo", "oeo-sector.omn", "vast-ontology.owx"],
)
def test_real_files(name, data, monkeypatch):
    monkeypatch.setattr(parts, "PART", 150_000)
    assert all_of(indexed(path := data / "ontologies" / name)) == all_of(read_whole(path))


@pytest.mark.parametrize(
    "body",
    [
        ':A rdfs:label """one .\n:B a owl:Class .\n:C a owl:Class .\n""" ; a owl:Class .',
        ":A a owl:Class .\n@prefix : <x:/other#> .\n:B a owl:Class .\n:C a owl:Class .\n",
        ":A rdfs:subClassOf _:x .\n:B a owl:Class .\n_:x owl:intersectionOf (:B :C) .\n",
    ],
)
def test_a_cut_in_a_bad_place_changes_nothing(body, turtle, monkeypatch):
    monkeypatch.setattr(parts, "PART", 1)
    assert all_of(indexed(path := turtle(body))) == all_of(read_whole(path))


def test_a_fault_late_in_a_file_has_its_line_and_a_file_cut_short_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART", 20_000)
    text = write_terminology(path := tmp_path / "syn.ttl", 100).read_text()
    path.write_text(f"{text}oops .\n")
    with pytest.raises(ontobn.FileError) as caught:
        ontobn.load(path)
    assert caught.value.line == text.count("\n") + 1
    text = write_terminology(path := tmp_path / "syn.owl", 100).read_text()
    path.write_text(text.removesuffix("</rdf:RDF>\n"))
    with pytest.raises(ontobn.FileError, match="cut short"):
        ontobn.load(path)
    assert indexes() == []


@pytest.mark.parametrize(
    "meaning",
    [
        ":worsens rdfs:subPropertyOf :causalFactorOf3 .",
        ":worsens rdfs:label 'causal factor of 3' .",
        ":dependsOn3 owl:inverseOf :worsens .",
    ],
)
def test_a_hub_can_make_a_terminology_state_something(meaning, turtle):
    turtle(f":A rdfs:subClassOf {some(':worsens', ':B')} .", "terms.ttl")
    own = f"{IMPORT} :C rdfs:subClassOf {some(':dependsOn', ':B')} ."
    assert arcs_of(indexed(turtle(own)).extract(all=True)) == {"B>C:1"}
    for _ in "first", "cached":
        assert arcs_of(ontobn.load(turtle(own + meaning)).extract(all=True)) == {"A>B:3", "B>C:1"}


def test_a_hub_takes_properties_and_its_scale_from_a_terminology(turtle):
    schema = ":p rdfs:subPropertyOf :q . :q rdfs:label 'depends on 2' . <x:/terms> ontobn:strongestLevel 1 ."
    turtle(f"{schema} :A rdfs:subClassOf {some(':dependOn', ':B')} .", "terms.ttl")
    hub = indexed(path := turtle(f"{IMPORT} :C rdfs:subClassOf {some(':p', ':B')} ."))
    assert (hub.statements[0].level, hub.scale.strongest, len(hub.problems)) == (2, 1, 1)
    assert all_of(hub) == all_of(read_whole(path))


@pytest.fixture
def small_hub(tmp_path):
    write_terminology(tmp_path / "syn.owl", 3000)
    return tmp_path / "hub.ttl", write_hub(tmp_path / "hub.ttl", 3000, 20)


def test_a_damaged_missing_or_stale_index_changes_no_answer(small_hub, tmp_path):
    path, names = small_hub

    def answer():
        return to_json(indexed(path).extract(names, break_cycles=True))

    wanted, (index,) = answer(), indexes()
    whole = index.read_bytes()
    for damaged in b"", whole[:-4096], whole.replace(names[0].encode(), names[0].upper().encode()):
        index.write_bytes(damaged)
        assert answer() == wanted
    index.unlink()
    assert answer() == wanted
    source = tmp_path / "syn.owl"
    source.write_text(source.read_text().replace(names[0], names[0].upper()))
    assert indexed(path)[names[0]].label == names[0].upper()


def test_with_no_room_in_the_cache_it_is_read_whole(small_hub, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 10_000)
    assert all_of(ontobn.load(small_hub[0])) == all_of(read_whole(small_hub[0]))


def test_a_file_that_changes_while_it_is_read_is_not_indexed(small_hub, tmp_path):
    source = tmp_path / "syn.owl"
    document = Document("syn.owl", source, indexer=terminologies.terminology_of)
    assert document.digest
    write_terminology(source, 10)
    with pytest.raises(ontobn.FileError, match="changed while"):
        assert document.terminology
    assert indexes() == []


def test_everyday_work_reads_only_what_it_needs(small_hub, tmp_path, run, monkeypatch):
    path, names = small_hub
    whole, last = read_whole(path), list(terms(3000))[-1]
    first, second = whole.statements[0][:2]
    monkeypatch.setattr("ontobn.ontology.terminology.index.Terminology.everything", None)
    for arguments in (
        ["extract", path, "-s", first, "-s", second, "-s", last.xrefs[0], "-o", tmp_path / "n.json"],
        ["paths", path, first, second],
        ["show", path, last.synonyms[0]],
        ["search", path, last.label.split()[1]],
        ["tree", path, last.parents[0]],
        ["tree", path, "--depth", 1],
        ["diff", path, path, "-s", first, "-s", second],
        ["diff", path, "--years", 2000, 2020],
        ["check", path],
        ["extract", path, "--all", "--break-cycles", "-o", tmp_path / "all.json"],
        ["audit", tmp_path / "n.json", "--hub", path],
        ["import", tmp_path / "n.json", "--hub", path, "-o", tmp_path / "imported.ttl"],
        *[["sheet", path, "-o", tmp_path / "sheet.csv"]] * 2,
    ):
        assert run(*arguments).code == 0
    assert f"Did you mean '{names[0]}'" in run("show", path, names[0][:-1] + "zz").err
    assert indexed(path).names.suggestions(names[1] + "x") == whole.names.suggestions(names[1] + "x")


def test_a_sheet_has_the_own_part_which_gives_all_arcs(small_hub, tmp_path, run):
    path, sheet = small_hub[0], tmp_path / "sheet.csv"
    note = run("sheet", path, "-o", sheet).err
    part, whole = ontobn.load(sheet), read_whole(path)
    assert f"left out {3000 - len(part.concepts):,} concepts" in note
    assert len(part.concepts) < 1000 and part.concepts.items() <= whole.concepts.items()
    assert arcs_of(part.extract(all=True, break_cycles=True)) == arcs_of(
        whole.extract(all=True, break_cycles=True)
    )


def test_names_in_a_terminology_are_checked_against_those_in_statements(turtle):
    rng = random.Random(0)

    def misspelt(name):
        at = rng.randrange(len(name))
        return name[:at] + rng.choice(["", "x", "s", "-", " ", name[at] * 2]) + name[at + rng.randrange(2) :]

    stems = ["Xerostomia", "Dry mouths", "T 1.5 stage", "Mass", "S", "Acute radiation dermatitis", "ER+"]
    labels = [*stems, *(misspelt(rng.choice([stem, misspelt(stem + "e")])) for stem in stems * 12)]
    turtle(
        "".join(f":C{n} a owl:Class ; rdfs:label '{text}' .\n" for n, text in enumerate(labels)), "terms.ttl"
    )
    for _ in range(5):
        links = (f":C{n} rdfs:subClassOf {some(':dependsOn', ':Own')} ." for n in rng.sample(range(90), 12))
        hub = indexed(path := turtle(IMPORT + "".join(links)))
        found = list(ontobn.check(hub))
        assert found == own_findings(hub, read_whole(path))
        assert {"lookalike-names", "doubled-label"} <= {one.check for one in found}


def test_a_terminology_that_is_opened_itself_is_taken_whole(turtle):
    hub = indexed(turtle(":A a owl:Class ; rdfs:label 'One' . :B a owl:Class ; rdfs:label 'one' ."))
    assert "doubled-label" in {one.check for one in ontobn.check(hub)}


@pytest.mark.parametrize("later", ["", ":New"])
def test_a_diff_reads_no_terminology_after_a_concept_went_or_moved(later, turtle, monkeypatch):
    turtle(":A a owl:Class . :B rdfs:subClassOf :A . :C a owl:Class . :D a owl:Class .", "terms.ttl")
    kept = f"{IMPORT} :C rdfs:subClassOf {some(':dependsOn', ':D')} ."
    own = f"{{0}} rdfs:label 'Own' ; rdfs:subClassOf :D . :A rdfs:subClassOf {some(':dependsOn', '{0}')} ."
    paths = turtle(kept + own.format(":Old")), turtle(kept + (later and own.format(later)), "new.ttl")
    options = {"select": ["Own", "B", "C", "D"]}, {"years": (2000, 2020)}
    wanted = [ontobn.diff(*map(read_whole, paths), **one) for one in options]
    monkeypatch.setattr("ontobn.ontology.terminology.index.Terminology.everything", None)
    assert [ontobn.diff(*map(indexed, paths), **one) for one in options] == wanted


def test_a_hub_with_a_terminology_pickles_and_is_checked_and_compared(small_hub):
    hub, whole = indexed(small_hub[0]), read_whole(small_hub[0])
    assert all_of(pickle.loads(pickle.dumps(indexed(small_hub[0])))) == all_of(whole)
    assert list(ontobn.check(hub)) == list(ontobn.check(whole))
    assert not ontobn.diff(hub, whole, select=small_hub[1][:2])


@pytest.mark.parametrize("where", ["file", "workspace"])
def test_edits_give_the_same_and_read_no_terminology(small_hub, tmp_path, monkeypatch, where):
    path, names = small_hub
    (tmp_path / "whole").mkdir()
    twin, _ = (Path(shutil.copy(one, tmp_path / "whole")) for one in (path, tmp_path / "syn.owl"))
    first, parent = read_whole(path).statements[0], list(terms(3000))[-1].parents[0]
    edits = [
        partial(ontobn.add_concept, label="Own", parents=parent),
        partial(ontobn.add_statement, cause="Own", effect=names[-1], level=2, citations="Made up (2001)"),
        partial(ontobn.add_statement, cause=first.effect, effect=first.cause),
        partial(ontobn.add_concept, label=names[3], synonyms="another name"),
        partial(ontobn.add_concept, label="Fresh", iri=first.cause),
        partial(ontobn.remove_statement, cause=first.cause, effect=first.effect),
        partial(ontobn.remove_concept, name=names[5]),
        partial(ontobn.remove_concept, name="Own"),
    ]

    def outcome(edit, *arguments):
        try:
            return edit(*arguments).summary
        except ontobn.OntobnError as error:
            return re.sub(r"\S*syn.owl", "", str(error))

    with monkeypatch.context() as patch:
        patch.setattr(terminologies, "LARGE", 1 << 40)
        patch.setenv("ONTOBN_CACHE", str(tmp_path / "other"))
        wanted = [outcome(edit, twin) for edit in edits]
    hub, space = indexed(path), ontobn.Workspace(tmp_path / "kept")
    with monkeypatch.context() as patch:
        patch.setattr("ontobn.ontology.terminology.index.Terminology.everything", None)
        patch.setattr(indexing, "write_index", None)
        if where == "file":
            assert [outcome(edit, path) for edit in edits] == wanted
        else:
            entry, _ = space.edit_copy(hub, path, edits[0], "mine")
            assert [outcome(space.edit, entry, edit) for edit in edits[1:]] == wanted[1:]
            workspaces._loaded.clear()
            assert space.hub(entry).terminologies
            space.save_in_place(entry, path)
    assert path.read_bytes() == twin.read_bytes()
    assert all_of(indexed(path)) == all_of(read_whole(twin))


@pytest.mark.parametrize("sizes", [(0, 1 << 40), (1 << 40, 0)])
def test_an_edited_copy_is_current_however_its_hub_is_indexed(sizes, turtle, tmp_path, monkeypatch):
    turtle(":A a owl:Class . :B a owl:Class . :C rdfs:subClassOf :B .", "terms.ttl")
    path = turtle(own := f"{IMPORT} :B rdfs:subClassOf {some(':dependsOn', ':A')} .")
    space = ontobn.Workspace(tmp_path / "kept")
    monkeypatch.setattr(terminologies, "LARGE", sizes[0])
    entry, _ = space.edit_copy(ontobn.load(path), path, partial(ontobn.add_concept, label="Own"), "mine")
    monkeypatch.setattr(terminologies, "LARGE", sizes[1])
    monkeypatch.setenv("ONTOBN_CACHE", str(tmp_path / "other"))
    workspaces._loaded.clear()
    assert space.copies_of(path, ontobn.load(path)) == [entry]
    assert space.copies_of(path, ontobn.load(turtle(f"{own} :C rdfs:label 'New' ."))) == []


@pytest.mark.parametrize("body", [":A :note <<( :A :p [] )>> .", ":A rdfs:subClassOf :B {| :note 'x' |} ."])
def test_a_triple_term_is_refused(body, turtle):
    turtle(body, "terms.ttl")
    for read in read_whole, ontobn.load:
        with pytest.raises(ontobn.OntobnError, match="triple term"):
            read(turtle(IMPORT))


@pytest.mark.parametrize("name", ["leads to", "a&gt;b", "C:\\own"])
def test_a_property_whose_iri_is_not_quite_valid(name, file):
    spaces = " ".join(f'xmlns:{prefix}="{PREFIXES[prefix]}"' for prefix in ("rdf", "rdfs", "owl"))
    on = f'<owl:onProperty rdf:resource="x:/{name}"/><owl:someValuesFrom rdf:resource="x:/B"/>'
    axiom = f'<owl:Class rdf:about="x:/A"><rdfs:subClassOf><owl:Restriction>{on}</owl:Restriction></rdfs:subClassOf>'
    terms = file(f"<rdf:RDF {spaces}>{axiom}</owl:Class></rdf:RDF>", "terms.owl")
    assert all_of(indexed(terms)) == all_of(read_whole(terms))
    meaning = f'<rdf:Description rdf:about="x:/{name}"><rdfs:label>dependsOn2</rdfs:label></rdf:Description>'
    header = '<owl:Ontology rdf:about="x:/hub"><owl:imports rdf:resource="x:/terms"/></owl:Ontology>'
    assert len(ontobn.load(file(f"<rdf:RDF {spaces}>{header}{meaning}</rdf:RDF>", "hub.owl")).statements) == 1


def test_an_edit_heeds_the_properties_and_the_axioms_of_a_terminology(turtle):
    far = f":Far a owl:Class ; rdfs:subClassOf {some(':partOf', ':Own')} ."
    turtle(f":P7 a owl:ObjectProperty ; rdfs:label 'dependsOn3' . {far}", "terms.ttl")
    path = turtle(f"{IMPORT} :Own a owl:Class ; rdfs:subClassOf {some(':dependsOn', ':A')} .")
    assert indexed(path).search("word " * 2000) == []
    ontobn.add_statement(path, "Far", "Own", level=3)
    assert ":P7" in path.read_text()
    with pytest.raises(ontobn.OntobnError, match="is in the import"):
        ontobn.remove_concept(path, "Own")


def test_a_terminology_can_cite_an_axiom_that_has_a_name(turtle):
    turtle(":axiom rdfs:comment 'Made up (2001)' .", "terms.ttl")
    body = cited(":B", some(":dependsOn", ":A"), "rdfs:label ''").replace(
        "[] a owl:Axiom", ":axiom a owl:Axiom"
    )
    assert ontobn.load(turtle(IMPORT + body)).statements[0].year == 2001


def test_an_edit_parses_no_import_that_has_statements(turtle, tmp_path, monkeypatch, caplog):
    theirs = cited(":B", some(":p", ":A"), "rdfs:comment 'Made up (2001)'@en")
    turtle(f":p rdfs:label 'dependsOn3' . :Far rdfs:subClassOf :B . {theirs}", "terms.ttl")
    path = turtle(f"{IMPORT} :C rdfs:subClassOf {some(':p', ':B')} .")
    with caplog.at_level("INFO", "ontobn.progress"):
        ontobn.load(path)
    assert "Reading terms.ttl" in caplog.text
    parsed, parse_text = [], reading.parse_text

    def noting(text, name):
        parsed.append(text)
        return parse_text(text, name)

    with monkeypatch.context() as patch:
        for module in reading, columns:
            patch.setattr(module, "parse_text", noting)
        ontobn.add_concept(path, "Own", parents="Far")
        ontobn.add_statement(path, "A", "Own", level=3)
        assert ontobn.remove_statement(path, "B", "C").removed
        with pytest.raises(ontobn.OntobnError, match="stated in the import"):
            ontobn.remove_statement(path, "A", "B")
        with pytest.raises(ontobn.OntobnError, match="is in the import"):
            ontobn.remove_concept(path, "Far")
        hub = ontobn.load(path)
        ontobn.check(hub)
    assert parsed and not any("Made up" in text for text in parsed)
    assert "dependsOn3" not in path.read_text()
    monkeypatch.setenv("ONTOBN_CACHE", str(tmp_path / "other"))
    assert all_of(hub) == all_of(read_whole(path))


@pytest.mark.parametrize("damage", ["zeros", "cut", "other text", "zeros and deleted"])
def test_an_index_that_is_damaged_while_in_use_is_made_anew(damage, turtle):
    turtle("".join(f":C{n} a owl:Class ; rdfs:label 'term {n}' .\n" for n in range(400)), "terms.ttl")
    hub = indexed(path := turtle(f"{IMPORT} :C1 rdfs:subClassOf {some(':dependsOn', ':C2')} ."))
    (index,) = indexes()
    whole = index.read_bytes()
    damaged = {"cut": whole[:5000], "other text": whole.replace(b"term 3", b"germ 3")}
    index.write_bytes(damaged.get(damage, bytes(len(whole))))
    if "deleted" in damage:
        shutil.rmtree(cache.folder())
    assert hub[":C399"].label == "term 399"
    assert all_of(hub) == all_of(read_whole(path))


def test_a_damaged_index_is_not_made_of_another_release(turtle):
    turtle(":A a owl:Class . :B a owl:Class . :C a owl:Class .", "terms.ttl")
    hub = indexed(turtle(f"{IMPORT} :A rdfs:subClassOf {some(':dependsOn', ':B')} ."))
    turtle(":C a owl:Class ; rdfs:label 'New' .", "terms.ttl")
    indexes()[0].write_bytes(b"")
    for _ in "first", "again":
        with pytest.raises(ontobn.FileError, match="Open the hub again"):
            hub.search("C")


def test_the_bundle_shows_the_own_part(turtle, monkeypatch):
    turtle(
        ":A rdfs:subClassOf :Top . :B rdfs:subClassOf :A . :Far rdfs:subClassOf :Top, :Other .", "terms.ttl"
    )
    hub = indexed(turtle(f"{IMPORT} :A rdfs:subClassOf {some(':dependsOn', ':Own')} ."))
    monkeypatch.setattr("ontobn.ontology.terminology.index.Terminology.everything", None)
    assert {one.label for one in ontobn.bundle(hub).spokes} == {"A", "B", "Own"}
    assert [one.label for one in ontobn.bundle(hub, "Far").spokes] == ["Far"]

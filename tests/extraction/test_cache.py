import os
import subprocess
import sys

import pytest

import ontobn
from ontobn.extraction import cache
from tests.hubs import arcs_of, some


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOBN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def link(level):
    return f":B rdfs:subClassOf {some(f':dependsOn{level}', ':A')} ."


def arcs(path):
    return arcs_of(ontobn.load(path).extract(all=True))


def test_a_second_command_parses_nothing(folder):
    script = (
        "import sys, ontobn; print(ontobn.load('example:radonc').statements); "
        "print({'owlready2', 'pyoxigraph', 'rdflib'}.isdisjoint(sys.modules))"
    )
    first, second = (subprocess.check_output([sys.executable, "-c", script]).splitlines() for _ in range(2))
    assert (first[0], first[1], second[1]) == (second[0], b"False", b"True")


def test_the_cache_keeps_all_of_a_hub(folder, data):
    path = data / "disease-ontology" / "doid-2021-03-29.owl.gz"
    assert vars(ontobn.load(path)) == vars(ontobn.load(path))


def test_an_edit_that_keeps_size_and_time_is_seen(folder, turtle):
    root = turtle(": a owl:Ontology ; owl:imports <http://example.org/part.ttl> .")
    for level in (1, 2):
        os.utime(turtle(link(level), "part.ttl"), (0, 0))
        assert arcs(root) == {f"A>B:{level}"}


def test_two_files_with_one_ontology_iri_and_a_bad_one_between(folder, turtle):
    one, two = (turtle(f": a owl:Ontology . {link(level)}", f"{level}.ttl") for level in (1, 2))
    assert arcs(one) == {"A>B:1"}
    with pytest.raises(ontobn.FileError):
        ontobn.load(turtle(link(3)[:-9], "bad.ttl"))
    assert arcs(two) == {"A>B:2"}


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-5], lambda data: data.replace(b'"level":[2]', b'"level":[3]')],
)
def test_damage_does_no_harm(folder, turtle, damage):
    path = turtle(link(2))
    arcs(path)
    for entry in folder.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert arcs(path) == {"A>B:2"}


def test_a_cache_that_cannot_be_written_does_no_harm(folder, turtle):
    folder.write_text("a file where the folder should be")
    assert arcs(turtle(link(2))) == {"A>B:2"}


def test_the_cache_is_bounded_and_removes_only_its_own_files(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 50_000)
    folder.mkdir()
    (folder / "thesis.json").write_text("x" * 60_000)
    for number in range(20):
        cache.remember("x" * 10_000, str(number))
    assert len(list(folder.iterdir())) == 5
    assert (folder / "thesis.json").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs the time of a file's last change")
def test_a_large_file_is_hashed_again_only_if_it_was_touched(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SLOW_TO_HASH", 0)
    (path := tmp_path / "hub").write_text("one")
    assert [cache.digest_of(path, lambda n=n: n) for n in "ab"] == ["a", "b"]  # It is too new to be trusted.
    monkeypatch.setattr(cache, "SETTLED", -1)
    assert [cache.digest_of(path, lambda n=n: n) for n in "cd"] == ["c", "c"]
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_text("two")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cache.digest_of(path, lambda: "e") == "e"

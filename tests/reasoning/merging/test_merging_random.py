"""What holds for every merge, on seeded hubs that share IRIs, xrefs and statements."""

import random
from itertools import permutations
from pathlib import Path

import pytest

import ontobn
from ontobn import Concept, Hub, Statement
from ontobn.api.saving import contents_of
from ontobn.extraction.graph import statement_order
from ontobn.ontology.records import Scale
from ontobn.ontology.terms import OBO

SEEDS = range(60)


def drawn(rng, name):
    def some(values):
        return tuple(sorted(rng.sample(values, rng.choice([0, 0, 1, 1, 2]))))

    iris = sorted({rng.choice([f"{OBO}T_", f"urn:{name}#", f"urn:{name}#"]) + str(n) for n in range(5)})
    concepts = {
        iri: Concept(
            iri,
            rng.choice(["Pain", "Pains", "Dose", iri]),
            some([up for up in iris if up != iri]),
            xrefs=some([f"{source}:{n}" for source in "TM" for n in range(5)]),
            states=rng.choice([(), ("no", "yes"), ("low", "high")]),
        )
        for iri in iris
    }
    statements = {
        Statement(
            *rng.sample(iris[:3], 2),
            level=rng.choice([1, 4]),
            citations=some(["One", "Two", "Three"]),
            year=rng.choice([None, None, 2000]),
            **rng.choice([{}, {}, {}, {"sign": "-"}, {"count": 3}, {"remarks": ("by: me",)}, {"lag": 1}]),
        )
        for _ in range(15)
    }
    statements = tuple(sorted(statements, key=statement_order))
    return Hub(concepts=concepts, statements=statements, scale=Scale(rng.choice([1, 4, 4])))


def three_hubs(seed):
    rng = random.Random(seed)
    return {name: drawn(rng, name) for name in "abc"}


def meaning(hub):
    return dict(hub.concepts), hub.statements, hub.scale


@pytest.mark.parametrize("seed", SEEDS)
def test_a_hub_that_is_there_already_changes_nothing(seed):
    hubs = three_hubs(seed)
    merged = ontobn.merge(hubs)
    for name, hub in hubs.items():
        assert meaning(ontobn.merge(hub, hub)) == meaning(hub)
        assert not ontobn.diff(hub, ontobn.merge({"one": hub, "copy": hub}))
        assert meaning(ontobn.merge({"all": merged, name: hub})) == meaning(merged)


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_the_order_does_not_matter_and_the_file_holds_it_all(seed, tmp_path):
    files = set()
    for hubs in permutations(three_hubs(seed).values()):
        merged = ontobn.merge(*hubs)
        files |= {
            *contents_of(merged, Path("hub.ttl")).values(),
            *contents_of(merged.report, Path("r.json")).values(),
        }
    assert len(files) == 2
    (path,) = ontobn.save(merged, tmp_path / "hub.ttl")
    assert meaning(ontobn.load(path)) == meaning(merged)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_statement_is_accounted_for(seed):
    hubs = three_hubs(seed)
    merged = ontobn.merge(hubs)
    now = {xref: iri for iri, one in merged.concepts.items() for xref in one.xrefs}

    def reports(one, scale, origin):
        ends = (now.get(iri, iri) for iri in one[:2])
        claim = (*ends, scale.strength(one.level), *one.content[4:], one.count and one.citations)
        return {(claim, "origin", origin), *((claim, "citation", text) for text in one.citations)}

    given = [reports(one, hub.scale, name) for name, hub in hubs.items() for one in hub.statements]
    kept = [reports(one, merged.scale, name) for one in merged.statements for name in one.origins]
    assert set().union(*given) == set().union(*kept)
    assert len({one.content for one in merged.statements}) == len(merged.statements)
    for hub in hubs.values():
        assert len({now.get(iri, iri) for iri in hub.concepts} & set(merged.concepts)) == len(hub.concepts)

"""Conditions, avoided concepts, limits on steps, signs and support, against the plain statement of their rules."""

import random
from dataclasses import replace

import networkx as nx
import pytest

import ontobn
from ontobn.extraction.graph import statement_order
from ontobn.extraction.statement_table import StoredTable
from ontobn.reasoning.pruning import flow, hidden, link_table, reach, rounds
from ontobn.reasoning.pruning.cycles import opposing_arcs
from tests import referee
from tests.hubs import hub_of, random_hub

CONDITIONS = {
    None: lambda one: True,
    "count >= 3": lambda one: one.count is not None and one.count >= 3,
    "not (kind = 'b')": lambda one: "kind: a" in one.remarks,
    "kind in ('A', '') or count < level": lambda one: (
        "kind: b" not in one.remarks or (one.count is not None and one.count < one.level)
    ),
    "not (sign = '-' and 2 * count > 5)": lambda one: (
        one.sign == "+" or (one.count is not None and one.count < 3)
    ),
}


def cases(start, count, *, lags=False):
    for seed in range(start, start + count):
        hub, selected, filters = random_hub(seed, lags=lags)
        rng = random.Random(seed)
        signs, counts = (
            rng.choice(["+++-", ["+", "+", "-", None]]),
            rng.choice([[None], range(9), [None, 1, 5]]),
        )
        statements = [
            one._replace(
                level=rng.choice([one.level, 3, 3]),
                citations=(*one.citations, *(f"text {n}" for n in range(rng.randrange(3)))),
                sign=rng.choice(signs),
                count=rng.choice(counts),
                remarks=(f"kind: {kind}",)
                if (kind := rng.choice(["a", "a", "b", ""]) if place else "a")
                else (),
            )
            for place, one in enumerate(hub.statements)
        ]
        hub = replace(hub, statements=tuple(sorted(statements, key=statement_order)))
        if seed % 2:
            hub = replace(hub, statements=StoredTable(*hub.table.stored()))
        selected = selected[: rng.randint(2, 6)]
        others = sorted({concept.label for concept in hub.concepts.values()} - set(selected))
        filters["avoid"] = rng.sample(others, min(len(others), rng.choice([0, 0, 1])))
        where = rng.choice([None, None, None, *CONDITIONS])
        links = referee.links(hub, selected, **filters, passes=CONDITIONS[where])
        yield hub, selected, filters | {"where": where, "max_steps": rng.choice([None, None, 1, 2, 3])}, links


def extracted(hub, selected, filters, **options):
    return hub.extract(selected, **filters, keep_unconnected=True, break_cycles=True, **options)


def check(hub, selected, filters, links):
    most, pooled = filters["max_steps"], referee.pooled_links(links)
    nodes = referee.with_lagged_causes(links, selected, most)
    skeleton = extracted(hub, selected, filters)
    every = skeleton.arcs + skeleton.dropped
    assert {node.id for node in skeleton.nodes} == nodes
    found = {(a.cause, a.effect, a.lag): (a.level, -len(a.support)) for a in every}
    assert found == referee.arcs(links, nodes, most)
    for arc in every:
        assert arc.sign == referee.sign(pooled, nodes, arc.cause, arc.effect, arc.lag, most)
        routes = referee.routes(pooled, nodes, arc.cause, arc.lag, most or 99, repeats=bool(most))
        paths = (
            [[pooled[key] for key in path] for path in routes if path[-1][1] == arc.effect]
            if most or arc.weight is not None
            else []
        )
        if most:
            behind = {one for path in paths for link in path for one in link}
            assert sorted(step.citations for step in arc.statements) == sorted(
                one.citations for one in behind
            )
        if arc.weight is not None:
            merits = (
                (min(max(one.level for one in link) for link in path), min(map(referee.support, path)))
                for path in paths
            )
            assert (arc.level, arc.weight) == max(merits)

    assert nx.is_directed_acyclic_graph(nx.DiGraph((a.cause, a.effect) for a in skeleton.arcs if not a.lag))
    for arc in skeleton.dropped:
        way_back = opposing_arcs(arc, skeleton)
        assert [one.cause for one in way_back] == [arc.effect, *(one.effect for one in way_back[:-1])]
        assert way_back[-1].effect == arc.cause
        rivals = (
            a for a in skeleton.arcs if not a.lag and (a.level, a.weight or 0) >= (arc.level, arc.weight)
        )
        graph = nx.DiGraph((a.cause, a.effect) for a in rivals)
        assert len(way_back) == nx.shortest_path_length(graph, arc.effect, arc.cause)
        assert all(
            one in skeleton.arcs and (one.level, one.weight) >= (arc.level, arc.weight) for one in way_back
        )

    effects = referee.hidden_effects(links, nodes, most)
    listed = [set(cause.effects) for cause in skeleton.hidden_causes]
    assert listed == [effects[cause.label] for cause in skeleton.hidden_causes]
    assert referee.pairs(listed) == referee.pairs(effects.values())
    return skeleton


@pytest.mark.parametrize("lags", [False, True])
def test_arcs_signs_drops_and_hidden_causes(lags):
    skeletons = [check(*case) for case in cases(10_000 * lags, 800, lags=lags)]
    assert {arc.sign for one in skeletons for arc in one.arcs} == {"+", "-", "mixed", None}


def test_support_in_hubs_full_of_cycles():
    deduced = 0
    for seed in range(300):
        rng, names = random.Random(seed), list("ABCDEFGH")
        statements = [
            ontobn.Statement(
                *rng.sample(names, 2),
                rng.choice([2, 3, 3]),
                (f"source {number}",),
                stated_on=rng.choice(["cause", "effect"]),
                count=rng.randint(0, 30),
            )
            for number in range(16)
        ]
        hub = hub_of(statements, [rng.sample(names, 2) for _ in range(seed % 3)], names)
        skeleton = check(
            hub, names[:3], {"max_steps": rng.choice([None, 2, 3])}, referee.links(hub, names[:3])
        )
        deduced += sum(arc.deduced for arc in skeleton.dropped)
    assert deduced > 150


def test_in_small_blocks_and_on_arrays(monkeypatch):
    for module, name, size in (
        *((module, "BLOCK", 3) for module in (reach, hidden)),
        (link_table, "WORD", 2),
        (flow, "MANY_EDGES", 0),
    ):
        monkeypatch.setattr(module, name, size)
    for case in cases(20_000, 400, lags=True):
        check(*case)


def test_more_nodes_than_a_word_has_bits():
    rng = random.Random(0)
    names = [f"C{number}" for number in range(200)]

    hub = hub_of(
        [
            ontobn.Statement(*rng.sample(names, 2), rng.randint(1, 4), sign=rng.choice("+-"))
            for _ in range(330)
        ],
        names=names,
    )
    selected = names[: 2 * rounds.WORD + 5]
    for most in (None, 2):
        check(hub, selected, {"max_steps": most}, referee.links(hub, selected))


@pytest.mark.parametrize("lags", [False, True])
def test_keep(lags):
    for hub, selected, filters, links in cases(30_000, 500, lags=lags):
        most = filters["max_steps"]
        skeleton = extracted(hub, selected, filters, hidden_causes="keep")
        nodes = {node.id for node in skeleton.nodes}
        assert not referee.pairs(referee.hidden_effects(links, nodes, most).values())
        assert referee.with_lagged_causes(links, nodes, most) == nodes
        if not lags and nx.is_directed_acyclic_graph(referee.same_slice_graph(links)):
            assert nodes == referee.kept(links, selected, most)


def test_paths_of_limited_length():
    counted = 0
    for hub, selected, filters, _ in cases(40_000, 600):
        ends, most = selected[:2], filters["max_steps"] or 4
        plain = {key: filters[key] for key in ("min_level", "until", "avoid")}
        pooled = referee.pooled_links(referee.links(hub, ends, **plain, passes=CONDITIONS[filters["where"]]))
        routes = [
            path
            for cause, effect in (ends, ends[::-1])
            for path in referee.routes(pooled, ends, cause, 0, most, repeats=True)
            if path[-1][1] == effect
        ]
        if not routes:
            with pytest.raises(ontobn.EmptyResultError):
                hub.paths(*ends, **filters | {"max_steps": most})
            continue
        paths = hub.paths(*ends, **filters | {"max_steps": most})
        assert {(arc.cause, arc.effect, 0) for arc in paths.arcs} == {key for path in routes for key in path}
        assert paths.count in (None, len(routes))
        counted += (paths.count or 0) > 1
    assert counted > 30

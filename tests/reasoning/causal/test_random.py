"""Random hubs against the referee. benchmarks/adjustment.py tries thousands more."""

import random

import networkx as nx
import pytest

import ontobn
from ontobn.reasoning.causal import separators
from ontobn.reasoning.causal.diagram import Diagram
from tests.hubs import random_hub, sketch
from tests.reasoning.causal import referee


def adjusted(graph, exposure, outcome, measured):
    return ontobn.adjust(referee.hub_of_graph(graph), exposure=exposure, outcome=outcome, measured=measured)


def test_d_separation_is_that_of_networkx():
    for seed in range(150):
        graph, one, other, given = referee.random_dag(seed)
        diagram = Diagram.of(graph, graph.edges)
        found = diagram.separated(
            diagram.numbers([one]), diagram.numbers([other]), diagram.numbers(given[::2])
        )
        assert found == nx.is_d_separator(graph, one, other, set(given[::2]))


def test_minimal_sets_are_those_of_trying_every_subset():
    for seed in range(200):
        question = referee.random_dag(seed)
        assert adjusted(*question).minimal_sets == referee.minimal_sets(*question), seed


def test_so_they_are_with_inheritance_roll_up_and_filters():
    for seed in range(200):
        hub, filters, question = referee.random_question(seed)
        if nx.is_directed_acyclic_graph(question[0]):
            found = ontobn.adjust(
                hub, exposure=question[1], outcome=question[2], measured=question[3], **filters
            )
            assert found.minimal_sets == referee.minimal_sets(*question), seed


@pytest.mark.parametrize("options", [{}, {"max_steps": 2}, {"break_cycles": True}])
def test_a_hub_gives_the_sets_of_its_skeleton(options):
    for seed in range(60):
        hub, (exposure, outcome, *measured), filters = random_hub(seed, lags=seed % 4 == 0)
        try:
            skeleton = hub.extract(
                [exposure, outcome, *measured], keep_unconnected=True, **filters, **options
            )
        except ontobn.CycleError:
            continue
        found = ontobn.adjust(
            hub, exposure=exposure, outcome=outcome, measured=measured, **filters, **options
        )
        assert (
            found.minimal_sets == ontobn.adjust(skeleton, exposure=exposure, outcome=outcome).minimal_sets
        ), seed
        assert found.summary(explain=True)


def test_the_first_sets_of_a_large_diagram_are_minimal(monkeypatch):
    monkeypatch.setattr(separators, "_NEAREST", 1)
    for seed in range(30):
        graph, exposure, outcome, _ = referee.random_dag(seed, most=60)
        every = ontobn.adjust(graph, exposure=exposure, outcome=outcome).minimal_sets
        first = ontobn.adjust(graph, exposure=exposure, outcome=outcome, max_sets=2)
        assert len(first.minimal_sets) == min(2, len(every))
        assert first.more_sets == (len(every) > 2)
        assert all(one in every for one in first.minimal_sets)


def test_roles_are_those_on_the_paths():
    for seed in range(200):
        graph, exposure, outcome, measured = referee.random_dag(seed)
        result, paths = (
            adjusted(graph, exposure, outcome, measured),
            referee.paths_between(graph, exposure, outcome),
        )
        colliders = {tuple(path): referee.colliders_on(graph, path) for path in paths}
        backwards = graph.reverse()
        roles = {
            "confounders": {
                path: referee.colliders_on(backwards, path) for path, own in colliders.items() if not own
            },
            "mediators": {path: path[1:-1] for path in colliders if referee.is_causal(graph, path)},
            "colliders": {path: own for path, own in colliders.items() if len(own) == 1},
        }
        for role, holders in roles.items():
            found = getattr(result, role)
            assert {one.name for one in found} == set().union(*holders.values()), (seed, role)
            for one in found:
                assert one.name in holders[one.path.names], seed
                assert all(graph.has_edge(step.cause.label, step.effect.label) for step in one.path.support)


def test_a_checked_set_has_the_shortest_open_paths():
    for seed in range(200):
        graph, exposure, outcome, measured = question = referee.random_dag(seed)
        given = set(random.Random(seed).sample(measured, len(measured) // 2))
        check = adjusted(*question).check(given, most=5)
        paths = [
            path
            for path in referee.paths_between(graph, exposure, outcome)
            if not referee.is_causal(graph, path) and referee.is_open(graph, path, given)
        ]
        found = [list(one.path.names) for one in check.open_paths]
        assert check.valid == (given in referee.valid_sets(*question)), seed
        assert list(map(len, found)) == sorted(map(len, paths))[:5], seed
        assert all(path in paths for path in found)
        assert check.more_open_paths == (len(paths) > 5)
        assert not any(referee.is_open(graph, one.path.names, given) for one in check.closed_paths)


def test_what_to_measure_is_a_smallest_addition():
    for seed in range(300):
        graph, exposure, outcome, measured = referee.random_dag(seed)
        measured = measured[::3]
        result = adjusted(graph, exposure, outcome, measured)
        if not result.minimal_sets:
            valid = referee.valid_sets(graph, exposure, outcome, set(graph) - {exposure, outcome})
            additions = [one - set(measured) for one in valid]
            assert len(result.to_measure) == min(map(len, additions), default=0)
            assert not additions or set(result.to_measure) in additions


def test_the_best_set_has_the_least_variance_in_linear_models():
    verdicts = set()
    for seed in range(150):
        question = referee.confounded_dag(seed)
        result = adjusted(*question)
        verdicts.add(result.optimality)
        if result.minimal_sets:
            best = referee.always_best(*question[:3], referee.valid_sets(*question), models=10)
            assert result.best_set is None or result.best_set in best, seed
            assert result.best_minimal_set in referee.always_best(
                *question[:3], result.minimal_sets, models=5
            )
    assert verdicts == {None, "best", "depends"}


def test_sets_over_time_are_valid_however_far_back_one_looks():
    for seed in range(60):
        graph, exposure, outcome, measured = referee.random_dag(seed, most=6)
        rng = random.Random(seed)
        lagged = [rng.choices(list(graph), k=2) for _ in range(3)]
        text = " ".join([*map(">".join, graph.edges), *map("~".join, lagged)])
        result = ontobn.adjust(
            sketch(text, names=list(graph)), exposure=exposure, outcome=outcome, measured=measured
        )
        long = nx.DiGraph(((a, back), (b, back)) for a, b in graph.edges for back in range(12))
        long.add_edges_from(((a, back + 1), (b, back)) for a, b in lagged for back in range(11))
        long.add_nodes_from(ends := [(exposure, result.question.lag), (outcome, 0)])
        for names in result.minimal_sets[:2]:
            given = {(node.label, back) for node, back in map(result.variable, names)}
            assert given in referee.valid_sets(long, *ends, given), seed


def test_the_smallest_set_is_found_even_if_it_is_not_listed():
    unlisted = 0
    for seed in range(200):
        graph, exposure, outcome, measured = referee.random_dag(seed)
        every = referee.minimal_sets(graph, exposure, outcome, measured)
        hub = referee.hub_of_graph(graph)
        result = ontobn.adjust(hub, exposure=exposure, outcome=outcome, measured=measured, max_sets=1)
        assert result.smallest_set in ([one for one in every if len(one) == len(every[0])] or [None]), seed
        unlisted += result.more_sets
    assert unlisted > 3
    hub = sketch("X>Y A>X B>X D>A E>B C>D C>E C>Y")
    assert "smallest set of all: C\n" in ontobn.adjust(hub, exposure="X", outcome="Y", max_sets=1).summary()

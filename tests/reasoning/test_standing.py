"""How suggestions stand to a hub."""

import random
from itertools import permutations

import networkx as nx
import pytest

from ontobn import Review, Statement, Suggestion
from ontobn.reasoning.review.standing import against_hub
from ontobn.reasoning.structure import Term
from tests.hubs import NS, hub_of, random_hub, sketch


def suggested(link, citation="PMID:1", score=0.5, **more):
    cause, effect = (Term(NS + name, name) for name in link.split(">"))
    return Suggestion(cause, effect, citation, score, f"{cause.label} causes {effect.label}.", **more)


@pytest.mark.parametrize(
    ("hub", "standing", "statement"),
    [
        ("A>B", "supports", "AB"),
        ("B>A", "contradicts", "BA"),
        ("B~A", "new", None),
        ("A>C B<C", "supports", "AC"),
        ("C!B A<C", "supports", "CB"),
        ("C>B A<C", "new", None),
        ("B>C A<C", "contradicts", "BC"),
        ("A>C B<C B>A", "contradicts", "BA"),
        ("A>C C>B", "new", None),
    ],
)
def test_standing(hub, standing, statement):
    (found,) = against_hub(sketch(hub), [suggested("A>B")]).suggestions
    held = found.hub_statement
    assert (found.standing, held and held.cause.label + held.effect.label) == (standing, statement)


def test_only_the_opposite_sign_contradicts():
    hub = hub_of([Statement("A", "B", sign="+")])
    found = against_hub(hub, [suggested("A>B", sign=sign) for sign in ("+", "-", None)]).suggestions
    assert [one.standing for one in found] == ["supports", "contradicts", "supports"]


def test_a_source_that_the_hub_cites_is_left_out_in_any_spelling_and_direction():
    hub = hub_of([Statement("A", "B", citations=("Made up. https://pubmed.ncbi.nlm.nih.gov/12/",))])
    rows = [suggested("A>B", "PMID:12"), suggested("B>A", "pmid 12"), suggested("A>B", "PMID:123")]
    kept, rejected, known = against_hub(hub, rows)
    assert ([one.citation for one in kept], rejected, known) == (["PMID:123"], 0, 2)


@pytest.mark.parametrize("seed", range(25))
def test_standing_agrees_with_statements_copied_down_the_hierarchy(seed):
    hub, _, _ = random_hub(seed)
    tree = nx.DiGraph([(up, iri) for iri, one in hub.concepts.items() for up in one.parents])
    tree.add_nodes_from(hub.concepts)
    links = {one[:2] for one in hub.statements}
    for one in hub.statements:
        for heir in nx.descendants(tree, getattr(one, one.stated_on)) if one.heritable else ():
            links.add(one._replace(**{one.stated_on: heir})[:2])
    rows = [suggested(f"{a.label}>{b.label}") for a, b in permutations(hub.concepts.values(), 2)]
    for one in against_hub(hub, rows).suggestions:
        fitting = {"supports": one.link in links, "contradicts": one.link[::-1] in links}
        assert fitting.get(one.standing, not any(fitting.values()))


def test_all_about_a_pair_comes_together_and_the_best_pair_first():
    rows = [suggested(link, score=score) for link, score in (("A>B", 0.9), ("B>A", 0.1), ("C>D", 0.8))]
    assert list(Review(random.Random(0).sample(rows, 3))) == rows

"""A cohort's table, bound to the concepts of a hub or a network, and the effects that it shows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from ontobn.api.cases import Data, MappingSource, mapping_in, open_table
from ontobn.api.hubs import Hub, Named
from ontobn.errors import OntobnError
from ontobn.graphs import reachable
from ontobn.messages import Message, Setting
from ontobn.ontology.records import Concept
from ontobn.ontology.terms import local_name
from ontobn.probability.columns.choices import with_columns
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.matching import spellings_of
from ontobn.probability.data.names import expected_names, resolved
from ontobn.probability.effects.columns import Cohort, unlinked
from ontobn.probability.effects.estimating import MOST_SETS_TRIED, Candidate, effects_of
from ontobn.probability.effects.results import Choice, Effects
from ontobn.reasoning.causal.analysis import MOST_PATHS, Analysis
from ontobn.reasoning.causal.answers import SetCheck
from ontobn.reasoning.structure import Node, Structure
from ontobn.reasoning.wording import listed
from ontobn.runtime import progress
from ontobn.translators.reports.adjustment import check_lines


def open_cohort(
    source: Hub | Structure,
    data: Data,
    mapping: MappingSource | None,
    named: Sequence[Named],
    id: str | None = None,
    *,
    columns: Mapping[str, str] = {},
    strict: bool = True,
) -> Cohort:
    """If `strict`, each `named` concept must have a column. Any other that has one is matched too.

    `columns` gives the headings of some concepts, over those of the mapping.
    """
    progress.info("Reading the table")
    settings = DataMapping() if mapping is None else mapping_in(mapping)
    if isinstance(source, Structure):
        nodes = list(source.nodes)
        known = {one.id: [one.id, one.label, one.iri, *one.synonyms] for one in nodes}
        needed = resolved(known, [one if isinstance(one, str) else one.iri for one in named])
        table = open_table(data, expected_names(unlinked(nodes).aliases, settings), settings, id=id)
        mapped = [*resolved(known, settings.nodes), *resolved(known, columns)]
    else:
        asked = [source._concept(one) for one in (*named, *settings.nodes, *columns)]
        concepts = {one.iri: one for one in (*asked, *source.flow.concepts)}
        names = [name for one in concepts.values() for name in (one.label, *_other_names(one))]
        table = open_table(data, [*names, *expected_names({}, settings)], settings, id=id)
        headings = {spellings_of(one)[-1] for one in (*table.names, *settings.derived)}
        fitting = {name for name in names if spellings_of(name)[-1] in headings}
        found = [one for one in concepts.values() if not fitting.isdisjoint([one.label, *_other_names(one)])]
        by_iri = {one.iri: _node(source, one) for one in (*asked, *found)}
        nodes, ids = list(by_iri.values()), [by_iri[one.iri].id for one in asked]
        needed, mapped = ids[: len(named)], ids[len(named) :]
    count = len(settings.nodes)
    settings = replace(settings, nodes=dict(zip(mapped[:count], settings.nodes.values(), strict=True)))
    settings = with_columns(settings, dict(zip(mapped[count:], columns.values(), strict=True)))
    cohort = Cohort(table, unlinked(nodes), settings)
    if strict:
        cohort.require(needed)
    return cohort


def measured_in(cohort: Cohort, source: Hub | Structure, ends: Iterable[Named]) -> list[Named]:
    """The concepts that have a column, but for the subtypes and categories of the exposure and the outcome.

    The column of either covers all its kinds, so a further column must not take one of them out of it.
    """
    if isinstance(source, Structure):
        return list(cohort.columns)

    def above(iri: str) -> list[str]:
        return reachable([iri], lambda low: source.concepts[low].parents)

    (own,) = source.iris_of(ends)
    categories = {up for end in own for up in above(end)}
    iris = (cohort.concepts.by_id[name].iri or name for name in cohort.columns)
    return [iri for iri in iris if iri not in categories and set(own).isdisjoint(above(iri))]


def estimate(
    analysis: Analysis,
    cohort: Cohort,
    chosen: SetCheck | None,
    reference: object,
    outcome_state: object,
    *,
    main_effects: bool = False,
) -> Effects:
    """On the `chosen` set, or else on the first of the best and the minimal sets that the rows can serve."""
    ids = {(one.iri, one.id): one.id for one in cohort.concepts.variables}
    by_iri = {iri: name for iri, name in ids if iri}

    def column_of(name: str) -> str | None:
        node, steps_back = analysis.variable(name)
        return None if steps_back else ids.get((node.iri, node.id)) or by_iri.get(node.iri, node.id)

    if chosen and not chosen.valid:
        raise OntobnError("\n".join([*check_lines(chosen), "So no effect is estimated with that set."]))
    cohort.require(filter(None, map(column_of, (analysis.exposure, analysis.outcome))))
    offers: Iterable[tuple[Sequence[str] | None, Choice]] = (
        [(chosen.adjusted, Choice.GIVEN)]
        if chosen
        else [
            (analysis.best_set, Choice.BEST),
            (analysis.best_minimal_set, Choice.MINIMAL),
            *((names, Choice.MINIMAL) for names in analysis.minimal_sets[:MOST_SETS_TRIED]),
        ]
    )
    sets: dict[tuple[str, ...], Choice] = {}
    for names, choice in offers:
        if names is not None:
            sets.setdefault(tuple(names), choice)
    if sets and cohort.filtered_on:
        sets = _valid_after_filter(analysis, sets, lambda name: column_of(name) in cohort.filtered_on)
    candidates = [
        Candidate(columns, choice)
        for names, choice in sets.items()
        if len(columns := list(filter(None, map(column_of, names)))) == len(names)
    ]
    exposure, outcome = column_of(analysis.exposure), column_of(analysis.outcome)
    if not (exposure and outcome) or (sets and not candidates):
        earlier = [name for name in (analysis.exposure, *next(iter(sets), ())) if not column_of(name)]
        raise OntobnError(
            Message(
                f"This effect needs {listed(earlier)}, but a row of the table is one patient at one time. ",
                "Make each such column a concept of its own, and leave out the lagged statements with ",
                Setting("static", True),
                ".",
            )
        )
    return effects_of(
        cohort,
        exposure,
        outcome,
        candidates,
        reference=reference,
        outcome_state=outcome_state,
        main_effects=main_effects,
    )


def _valid_after_filter(
    analysis: Analysis, sets: dict[tuple[str, ...], Choice], is_filtered: Callable[[str], bool]
) -> dict[tuple[str, ...], Choice]:
    """To pick rows by a variable biases the comparison wherever adjusting for it would."""
    effect = analysis.question.effect
    picked = list(filter(is_filtered, analysis.candidates))

    def with_filter(names: Iterable[str]) -> set[int]:
        return set(effect.diagram.numbers([*names, *picked]))

    if valid := {names: choice for names, choice in sets.items() if effect.is_valid(with_filter(names))}:
        return valid
    lead = (
        f"The filter picks rows by {listed(picked)}, which biases the comparison as adjusting for it would."
    )
    check = analysis._checked(with_filter(next(iter(sets))), MOST_PATHS)
    way_out = "Take it out of the filter, or choose a set that is valid together with it."
    raise OntobnError("\n".join([lead, *check_lines(check), way_out]))


def _other_names(concept: Concept) -> tuple[str, ...]:
    names = (concept.node_id, *concept.other_labels, *concept.synonyms, local_name(concept.iri))
    return tuple(filter(None, names))


def _node(hub: Hub, concept: Concept) -> Node:
    name = hub.names.name_of(concept)
    return Node(name, concept.iri, concept.label, states=concept.states, synonyms=_other_names(concept))

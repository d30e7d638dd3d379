"""Holding a network against data: a verdict on each arc that it has, and the arcs that it lacks."""

from collections.abc import Sequence

import numpy as np

from ontobn.errors import OntobnError
from ontobn.ontology.expressions import grouped
from ontobn.probability.data.binding import Binding
from ontobn.probability.data.mapping import DataMapping
from ontobn.probability.data.table import Table
from ontobn.probability.data.training import hidden_variable, observed_variable
from ontobn.probability.learning.fitting import prepared, with_learnt_states
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.structure.blanks import Blanks
from ontobn.probability.structure.coded import CodedCases
from ontobn.probability.structure.findings import DataAudit, DataFinding
from ontobn.probability.structure.implied import Given, Implied
from ontobn.probability.structure.independence import ERROR_RATE, Dependence
from ontobn.probability.structure.pooled import best_pooled
from ontobn.probability.structure.search import Found, Search
from ontobn.probability.structure.steady import steady_arcs
from ontobn.reasoning.causal.diagram import Diagram
from ontobn.reasoning.wording import listed
from ontobn.runtime import progress

SMALL_BITS, SMALL_SHARE = 0.01, 0.01
"""A small dependence is below both: so many bits, and this share of what there is to know of either end."""
_BEYOND_DOUBT = 1e-6
"""An arc with a lower p needs no second test."""


def audited(model: BayesianNetwork, table: Table, mapping: DataMapping) -> DataAudit:
    """The table is read as for a fit. A node that it has no values for is latent."""
    binding = Binding(table, model, model.aliases, mapping, training=True)
    columns, total = prepared(binding, ())
    notes = [*binding.notes(), *binding.unreadable_notes()]
    latent = [name for name in model.by_id if name not in columns]
    lacking = listed(
        binding.with_near_misses([name for name in latent if not mapping.nodes[name].hidden]), 20
    )
    if len(columns) < 2:
        raise OntobnError(
            f"An audit needs values for two nodes or more, and {table.title} has them for {len(columns)}."
            + (f" There are none for {lacking}. Name their columns in a mapping file." if lacking else "")
        )
    if lacking:
        notes.insert(0, f"There are no values for {lacking}, so these count as latent.")
    progress.info("Counting")
    relearnt = with_learnt_states(model, mapping)
    trained = [
        observed_variable(one, binding, is_learnt=one.id in relearnt)
        if one.id in columns
        else hidden_variable(one, mapping.nodes[one.id])
        for one in model.variables
    ]
    notes += [f"Check {one.summary.node}: {doubt}" for one in trained for doubt in one.summary.doubts]
    cases = CodedCases.of(
        table, [one.lookup for one in trained], [len(one.variable.states) for one in trained]
    )

    # Weak evidence for a common cause is no evidence against it.
    skeleton = model.skeleton
    causes = (*skeleton.hidden_causes, *skeleton.weak_causes) if skeleton else ()
    hidden = [effects for one in causes if len(effects := [n for n in one.effects if n in model.by_id]) > 1]
    connecting = {(arc.cause, arc.effect) for arc in (skeleton.arcs if skeleton else ()) if arc.connecting}
    diagram = Diagram.of(model.by_id, model.arcs, hidden=hidden, latent=latent)
    names, search = diagram.names, Search(cases, diagram)
    found = search.missing()
    found += steady_arcs(search, cases, diagram, frozenset(one[:2] for one in found))
    added = frozenset(one[:2] for one in found)
    implied, blanks = Implied(diagram, added), Blanks(cases)
    stated = [_stated(arc, arc in connecting, implied, search) for arc in model.arcs]
    untested = grouped((names[effect], names[cause]) for cause, effect in search.untested(added))
    return DataAudit(
        source=table.title,
        rows=cases.rows,
        filtered=total - cases.rows,
        arcs=(
            *(
                _missing(
                    one, blanks.to_blame(one.cause, one.effect, one.rest, implied.leads), names, search.tests
                )
                for one in found
            ),
            *_judged(stated, cases, diagram),
        ),
        tests=search.tests,
        untested={name: tuple(others) for name, others in untested.items()},
        latent=tuple(latent),
        hidden_causes=len(hidden),
        columns=tuple(one.summary for one in trained),
        notes=tuple(notes),
    )


def q_values(ps: Sequence[float]) -> list[float]:
    """Benjamini and Hochberg's: the least false discovery rate at which each test would count.

    >>> q_values([0.04, 0.01, 0.5])
    [0.06, 0.03, 0.5]
    """
    order = np.argsort(ps)[::-1]
    qs = np.empty(len(ps))
    qs[order] = np.minimum.accumulate(np.take(ps, order) * len(ps) / np.arange(len(ps), 0, -1))
    return list(qs.tolist())


def _tested(cause: str, effect: str, test: Dependence, given: Given, names: Sequence[str]) -> DataFinding:
    rest = tuple(names[node] for node in given)
    return DataFinding(
        cause, effect, "undecided", bits=test.bits, p=test.p, rows=round(test.rows), given=rest
    )


def _missing(arc: Found, to_blame: Given, names: Sequence[str], tests: int) -> DataFinding:
    finding = _tested(names[arc.cause], names[arc.effect], arc.test, arc.rest, names)
    finding = finding._replace(stated=False, q=arc.test.p * tests)
    if to_blame:
        return finding._replace(doubt="blanks", about=tuple(names[node] for node in to_blame))
    return finding._replace(
        verdict="missing",
        direction=arc.direction,
        rivals=tuple((names[cause], names[effect]) for cause, effect in arc.rivals),
        sparse=tuple(names[node] for node in arc.sparse),
    )


def _stated(
    arc: tuple[str, str], connecting: bool, implied: Implied, search: Search
) -> tuple[DataFinding, Dependence | None]:
    """The missing arcs count as parents, so an arc that only stands in for one of them is not supported."""
    diagram = implied.diagram
    if unmeasured := tuple(name for name in arc if diagram.number[name] in diagram.latent):
        return DataFinding(*arc, "undecided", doubt="latent", about=unmeasured), None
    cause, effect = diagram.numbers(arc)
    given, test = search.test_of(implied, cause, effect)
    finding = _tested(*arc, test, given, diagram.names)
    rest, separable = implied.rest_of(cause, effect)
    sparse = tuple(diagram.names[node] for node in rest if node not in given)
    return finding._replace(doubt=None if separable or connecting else "confounded", sparse=sparse), test


def _judged(
    stated: Sequence[tuple[DataFinding, Dependence | None]], cases: CodedCases, diagram: Diagram
) -> list[DataFinding]:
    tested = {arc[:2]: (*_tested_twice(arc, test, cases, diagram), test) for arc, test in stated if test}
    qs = q_values([arc.p or 0 for arc, _, _ in tested.values()])
    judged = {
        arc[:2]: _verdict(arc._replace(q=q), test, least_p, cases, diagram)
        for (arc, least_p, test), q in zip(tested.values(), qs, strict=True)
    }
    return [judged.get(arc[:2], arc) for arc, _ in stated]


def _tested_twice(
    arc: DataFinding, test: Dependence, cases: CodedCases, diagram: Diagram
) -> tuple[DataFinding, float]:
    """Pooled over the strata too. The lesser p comes back as it is, and in the finding doubled, for the two tries."""
    if not arc.given:
        return arc, test.p
    cause, effect, *given = diagram.numbers([arc.cause, arc.effect, *arc.given])
    pooled = best_pooled(cases, cause, effect, given) if test.p > _BEYOND_DOUBT else None
    if pooled is None:
        return arc._replace(p=min(2 * test.p, 1)), test.p
    least_p = min(test.p, pooled.p)
    return arc._replace(p=min(2 * least_p, 1), bits=max(test.bits, pooled.bits)), least_p


def _verdict(
    arc: DataFinding, test: Dependence, least_p: float, cases: CodedCases, diagram: Diagram
) -> DataFinding:
    assert arc.q is not None
    if arc.q < ERROR_RATE:
        return arc if arc.doubt else arc._replace(verdict="supported")
    family = diagram.numbers([arc.cause, arc.effect, *arc.given])
    whole = CodedCases(cases.codes[family], cases.sizes[family]).where(cases.complete(family))
    unknown = whole.entropy(0, range(2, len(family))), whole.entropy(1)
    if min(unknown) == 0 and 2 * test.paired > test.rows:
        return arc._replace(doubt="determined", about=(arc.effect if unknown[0] else arc.cause,))
    if least_p < ERROR_RATE:
        return arc._replace(doubt=arc.doubt or "slight")
    if test.rules_out(min(SMALL_BITS, SMALL_SHARE * min(unknown))):
        return arc._replace(verdict="not needed", doubt=None)
    return arc._replace(doubt="few rows")

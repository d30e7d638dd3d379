"""What an arc's evidence says about the arc's own two ends, and about its strongest path."""

from collections.abc import Sequence
from typing import NamedTuple

from ontobn.ontology.listing import joined_names
from ontobn.ontology.records import BOTH_SIGNS, Sign
from ontobn.reasoning.structure import Arc, ArcSign, Node, Structure, Support, Term


class Ground(NamedTuple):
    """`strength` runs from 1, the weakest, to 4. A remark `derived` names the links that the citations are about."""

    strength: int = 1
    citations: tuple[str, ...] = ()
    year: int | None = None
    remarks: tuple[str, ...] = ()
    sign: Sign | None = None
    probability: float | None = None
    count: int | None = None  # type: ignore[assignment]  # It hides the method of a tuple.
    origins: tuple[str, ...] = ()


def grounds_of(arc: Arc, structure: Structure) -> list[Ground]:
    """One for each statement between the two ends, and one for a strongest path that is no such statement.

    A sign of the arc that none of these has gets one too, at the weakest level, since its own is not known.
    A connecting or learnt arc has none, since it is no causal claim.
    """
    if not arc.causal:
        return []
    if arc.support:
        grounds = _of_statements(arc, structure)
    else:
        grounds = [Ground(structure.scale.strength(arc.level) if arc.level else 1, sign=_single(arc.sign))]
    signs = BOTH_SIGNS if arc.sign == "mixed" else [arc.sign] if arc.sign else []
    lacking = [sign for sign in signs if all(ground.sign != sign for ground in grounds)]
    return [*grounds, *(Ground(remarks=("derived: from the arc's sign",), sign=sign) for sign in lacking)]


def _of_statements(arc: Arc, structure: Structure) -> list[Ground]:
    strength, path = structure.scale.strength, arc.support
    cause, effect = structure.by_id[arc.cause], structure.by_id[arc.effect]
    # Where only labels tell concepts apart, one inside a chain may have the label of an end.
    inner = {(step.cause, step.effect) for step in path} if len(path) > 1 else set()

    def is_direct(step: Support) -> bool:
        return _is(step.cause, cause) and _is(step.effect, effect) and (step.cause, step.effect) not in inner

    grounds = [
        Ground(
            strength(one.level),
            one.citations,
            one.year,
            one.remarks,
            _single(one.sign),
            one.probability,
            one.count,
            one.origins,
        )
        for one in arc.statements
        if is_direct(one)
    ]
    if all(map(is_direct, path)):
        return grounds
    links = joined_names((f"{step.cause.label} -> {step.effect.label}" for step in path), "; ")
    # Counts, probabilities and own columns are true of each link, and not of the chain.
    chain = Ground(
        min(strength(step.level) for step in path),
        tuple(sorted({citation for step in path for citation in step.citations})),
        max((step.year for step in path if step.year), default=None),  # The year in which it was complete.
        (f"derived: from {links}",),
        _single(path_sign(path) if arc.sign == "mixed" else arc.sign),
        origins=tuple(sorted({origin for step in path for origin in step.origins})),
    )
    return [*grounds, chain]


def path_sign(path: Sequence[Support]) -> ArcSign | None:
    """The product of the steps' signs, if all have one."""
    signs = [step.sign for step in path]
    if None in signs:
        return None
    return "mixed" if "mixed" in signs else "-" if signs.count("-") % 2 else "+"


def _single(sign: ArcSign | None) -> Sign | None:
    return None if sign == "mixed" else sign


def statements_by_path(arc: Arc) -> tuple[list[Support], list[Support]]:
    """All of an arc's statements: those that state a link of its strongest path, at any level, and the others.

    The first run from cause to effect. Within a link, the one at the path's own level leads.
    """
    path = {
        (step.cause, step.effect, step.lag): (place, step.level) for place, step in enumerate(arc.support)
    }
    on_path, others = [], []
    for one in arc.statements:
        if link := path.get((one.cause, one.effect, one.lag)):
            on_path.append(((link[0], abs(one.level - link[1])), one))
        else:
            others.append(one)
    return [one for _, one in sorted(on_path, key=lambda pair: pair[0])], others


def _is(term: Term, node: Node) -> bool:
    return term.iri == node.iri if term.iri and node.iri else term.label == node.label

"""A statement's sign, probability, count, origins and own columns, which files hold only where there are any."""

from ontobn.reasoning.structure import Arc, Support


def has_further_fields(step: Support) -> bool:
    return bool(step.sign or step.origins or step.remarks) or (step.probability, step.count) != (None, None)


def rests_on_further_fields(arc: Arc) -> bool:
    """Whether a statement of its strongest path has any."""
    return any(map(has_further_fields, arc.support))

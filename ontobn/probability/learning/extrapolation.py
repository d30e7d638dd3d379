"""Shortening EM where it creeps, by squared extrapolation (Varadhan and Roland 2008, scheme 3)."""

from collections.abc import Sequence

import numpy as np

from ontobn.probability.inference.contraction import Array
from ontobn.probability.learning.smoothing import normalised


def extrapolated(course: Sequence[Sequence[Array]], longest: float) -> tuple[list[Array], float]:
    """Where the tables of three passes in a row are heading, and the length of the leap, from 1 to `longest`.

    It is their square roots that leap, so that no probability turns negative.
    """
    first, second, third = ([np.sqrt(table) for table in tables] for tables in course)
    steps = [after - before for before, after in zip(first, second, strict=True)]
    bends = [after - before - step for before, after, step in zip(second, third, steps, strict=True)]
    step_size, bend_size = (sum(float(np.vdot(one, one)) for one in own) for own in (steps, bends))
    length = min(max((step_size / bend_size) ** 0.5, 1.0), longest) if bend_size else 1.0
    roots = (
        start + 2 * length * step + length**2 * bend
        for start, step, bend in zip(first, steps, bends, strict=True)
    )
    return [normalised(root * root) for root in roots], length

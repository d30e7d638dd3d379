"""Which variables make up a prescription, as far as their names tell."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ontobn.graphs import reachable
from ontobn.probability.data.cells import Hints
from ontobn.probability.inference.factors import Tables

_FRACTIONATION = re.compile(r"\b(fractions|fractionation|n?fx|eqd2?|bed|\w*dosis)\b")
_DELIVERY = re.compile(r"\b(technique|modality|energy|beams?|n?fields)\b")


def is_dose(names: Iterable[str]) -> bool:
    """
    >>> [is_dose([name]) for name in ("TotalDose", "No. of fractions", "EQD2", "Age")]
    [True, True, True, False]
    """
    hints = Hints(names)
    return hints.dose or bool(_FRACTIONATION.search(hints.words))


def is_delivery(names: Iterable[str]) -> bool:
    return bool(_DELIVERY.search(Hints(names).words))


def prescriptions(tables: Tables, names: Mapping[int, Sequence[str]]) -> list[set[int]]:
    """What may come from another patient's plan: the whole treatment with its effects, or the doses alone."""
    doses = {variable for variable, own in names.items() if is_dose(own)}
    delivery = {variable for variable, own in names.items() if is_delivery(own)}

    def effects(cause: int) -> list[int]:
        return [family[-1] for family in tables.families if cause in family[:-1]]

    return [own for own in (set(reachable(doses | delivery, effects)), doses) if own]

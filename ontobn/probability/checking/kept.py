"""The check that a model keeps, made ready for use if it still belongs to the tables."""

from collections.abc import Sequence
from math import isclose, prod
from typing import NamedTuple

import numpy as np

from ontobn.probability.checking.judging import Judge, judge_of
from ontobn.probability.checking.numbers import Numbers
from ontobn.probability.checking.prescriptions import is_dose, prescriptions
from ontobn.probability.checking.regression import Regression
from ontobn.probability.checking.scores import Checker
from ontobn.probability.data.kept_check import CleanScores, DoseRegression, UsualNumbers
from ontobn.probability.data.mapping import NodeMapping
from ontobn.probability.model import BayesianNetwork
from ontobn.probability.network import Network

STALE = "The model was changed after it was fitted, so its thresholds and usual ranges are not used. Fit it again."


class Kept(NamedTuple):
    """`cuts` are the sets of findings in the default check, whichever columns a table has."""

    judge: Judge
    cuts: list[list[int]]
    clean: CleanScores


def checksum(network: Network) -> float:
    """It changes with a table or the order of states, and not with names or the order of nodes and parents."""
    rows = (one.table.reshape(-1, len(one.states)) for one in network.variables if one.table is not None)
    total = sum(np.einsum("ij,ij->j", own, own) @ np.arange(1, own.shape[1] + 1) for own in rows)
    return float(f"{total:.10g}")


def kept_of(model: BayesianNetwork) -> Kept | None:
    if "kept" not in (cache := model.threshold_cache):
        cache["kept"] = _kept(model)
    found: Kept | None = cache["kept"]
    return found


def _kept(model: BayesianNetwork) -> Kept | None:
    check = model.mapping and model.mapping.check
    if not check or not isclose(check.checksum, checksum(model), rel_tol=1e-8):
        return None
    # A renamed node has its old id as a synonym.
    index = {alias: model.engine.index[name] for name, own in model.aliases.items() for alias in own}
    index |= model.engine.index
    numbers = {}
    for name, usual in check.numbers.items():
        if not index.keys() >= {name, *usual.by}:
            return None
        neighbours = [index[one] for one in usual.by]
        sizes = [model.engine.sizes[one] for one in neighbours]
        if not _is_whole(usual, model.engine.sizes[index[name]], sizes):
            return None
        numbers[index[name]] = Numbers(usual, neighbours, sizes)
    judge, cuts = default_check(model, numbers)
    if kept := check.regression:
        if not (
            set(kept.doses) <= check.numbers.keys()
            and set(kept.findings) <= index.keys()
            and _has_shape(kept)
        ):
            return None
        doses = {index[name]: numbers[index[name]] for name in kept.doses}
        states = [(index[name], state) for name, state in zip(kept.findings, kept.states, strict=True)]
        if not all(0 <= state < model.engine.sizes[variable] for variable, state in states):
            return None
        judge = judge._replace(regression=Regression(kept, doses, states))
    return Kept(judge, cuts, check.clean) if _are_whole(check.clean) else None


def default_check(model: BayesianNetwork, numbers: dict[int, Numbers]) -> tuple[Judge, list[list[int]]]:
    """The judge, and the sets of variables that count as findings."""
    engine, nodes = model.engine, model.mapping.nodes if model.mapping else {}
    names = {
        engine.index[name]: [*own, node.column or ""]
        for name, own in model.aliases.items()
        if not (node := nodes.get(name, NodeMapping())).hidden
    }
    recorded = list(names)
    moved = prescriptions(engine, names)
    cuts = [[one for one in recorded if one not in own] for own in moved]
    cuts = cuts if any(cuts) else Checker(engine, recorded).cuts()
    prescribed = {one for one, own in names.items() if is_dose(own)}
    doses = (
        prescribed & numbers.keys()
        or {one for one, own in numbers.items() if not own.usual.step}
        or set(numbers)
    )
    different = [list(cut) for cut in dict.fromkeys(map(tuple, cuts)) if cut]
    return judge_of(engine, numbers, recorded, doses)._replace(prescribed=prescribed), different


def _is_whole(usual: UsualNumbers, states: int, sizes: Sequence[int]) -> bool:
    cells = len(usual.levels) * prod(size + 1 for size in sizes)
    return (
        len(usual.levels) == len(usual.states) == len(usual.counts) > 1
        and (len(usual.by), len(usual.cells)) == (len(usual.weights), len(usual.cases))
        and len(usual.sizes) == len(usual.shares)
        and any(usual.levels)
        and list(usual.levels) == sorted(usual.levels)
        and all(0 <= state < states for state in usual.states)
        and all(0 <= cell < cells for cell in usual.cells)
        and min(usual.width, *usual.weights, *usual.counts, *usual.sizes) > 0
    )


def _has_shape(kept: DoseRegression) -> bool:
    return (
        len(kept.findings) == len(kept.states) == len(kept.weights) - 1
        and {len(kept.counts), *map(len, kept.weights)} == {len(kept.common) + len(kept.edges) + 1}
        and all(len(one) == len(kept.doses) for one in kept.common)
        and len(set(kept.doses)) == len(kept.doses) > 0
        and min(kept.counts) >= 0
        and 0 <= kept.weight <= 1
    )


def _are_whole(clean: CleanScores) -> bool:
    return len(clean.ranks) == len(clean.scores) and 0 <= clean.certain <= clean.plans

"""Exact inference for many cases at once, each with its own blanks."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.errors import LimitError, OntobnError
from ontobn.graphs import reachable
from ontobn.probability.contraction import Array, Contraction, floor_of
from ontobn.probability.elimination import Scope
from ontobn.probability.network import Network
from ontobn.probability.planning import Plan
from ontobn.probability.smoothing import summed
from ontobn.reasoning.wording import listed
from ontobn.runtime import progress

Codes = NDArray[np.signedinteger[Any]]
"""One row for each variable and one column for each case: the number of a state, or below zero for a blank."""

BLANK, UNSEEN = -1, -2
"""A value that is none of the states is no evidence either."""

MAX_CLIQUE_CELLS = 1 << 26
_MAX_CELLS_HELD = 4 * MAX_CLIQUE_CELLS
_CELLS_AT_ONCE = 1 << 21
_CASES_AT_ONCE = 1 << 14
_STEP_WORK = 30_000
"""Planning and starting a step takes about as long as this many multiplications."""
_WORTH_MERGING = 5_000
"""With more work than this for each case, it pays to look for equal cases."""


class Posteriors(NamedTuple):
    """For each target, (states, cases); NaN for an impossible case, whose log-likelihood is minus infinity."""

    marginals: list[Array]
    log_likelihood: Array


class _Layout(NamedTuple):
    """A plan whose factors are some `tables`, less their `fixed` variables, and then a finding for each `soft` one."""

    plan: Plan
    tables: tuple[int, ...]
    fixed: frozenset[int]
    soft: tuple[int, ...]


class Engine:
    """Inference in one network, whose variables go by their place in it.

    A variable that all cases of a batch observe is sliced out of the tables, and the others get a finding for each
    case. Where that is much cheaper, a batch is first split by whether it observes a variable.
    """

    def __init__(self, network: Network) -> None:
        if bare := [one.id for one in network.variables if one.table is None]:
            raise OntobnError(f"There is no table for {listed(bare)}. Learn the tables with 'fit' first.")
        self.network = network
        self.index = {one.id: place for place, one in enumerate(network.variables)}
        self.families = [
            tuple(self.index[name] for name in (*one.parents, one.id)) for one in network.variables
        ]
        # Published tables are rounded, so their rows do not quite sum to 1.
        tables = (one.table for one in network.variables if one.table is not None)
        self.set_tables([table / table.sum(axis=-1, keepdims=True) for table in tables])
        self.sizes = [table.shape[-1] for table in self.tables]
        self._layout = lru_cache(maxsize=512)(self._new_layout)

    def set_tables(self, tables: Sequence[Array]) -> None:
        """Other numbers in the same shapes; the plans made so far stay in use."""
        self.tables = [np.ascontiguousarray(table) for table in tables]
        self._floor = lru_cache(maxsize=None)(lambda table: floor_of(self.tables[table]))

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.families]
        for *parents, child in self.families:
            for parent in parents:
                children[parent].append(child)
        return children

    def blanket(self, variable: int) -> list[int]:
        """The variables that shield one from all the rest: its parents, its children and their parents."""
        return sorted(
            {other for one in (variable, *self.children[variable]) for other in self.families[one]}
            - {variable}
        )

    def posteriors(self, codes: Codes, targets: Sequence[int] = ()) -> Posteriors:
        """Each target's distribution in each case, given all that the case observes."""
        count = codes.shape[1]
        found = Posteriors([np.empty((self.sizes[target], count)) for target in targets], np.empty(count))
        for cases, layout, part, copies in self._batches(codes, tuple(targets), None):
            single = len(layout.plan.scopes[-1]) == 1
            run, factors = self._forward(layout, part, keep_tensors=not single)
            likelihood = _log_likelihood(run, part.shape[1], summed=single)
            places = {variable: len(layout.tables) + place for place, variable in enumerate(layout.soft)}
            gradients = {} if single else run.gradients({places[one] for one in targets if one in places})
            for target, marginals in zip(targets, found.marginals, strict=True):
                if target in layout.fixed:
                    joint = _finding(self.sizes[target], part[target])
                else:
                    joint = run.result if single else gradients[places[target]] * factors[places[target]]
                marginal = _normalised(joint.reshape(len(joint), -1))
                marginals[:, cases] = (
                    marginal if copies is None or marginal.shape[1] == 1 else marginal[:, copies]
                )
            found.log_likelihood[cases] = likelihood if copies is None else likelihood[copies]
        if (impossible := np.isneginf(found.log_likelihood)).any():
            for marginals in found.marginals:
                marginals[:, impossible] = np.nan
        return found

    def given_the_rest(self, codes: Codes, target: int) -> Array:
        """A variable's distribution in each case, given all its other values: (states, cases).

        Only what bears on the variable is looked at, so an impossible value elsewhere does no harm.
        """
        blanket = self.blanket(target)
        shielded = codes[blanket].min(axis=0, initial=0) >= 0
        result = np.empty((self.sizes[target], codes.shape[1]))
        if shielded.any():
            layout = self._layout(frozenset(blanket), frozenset(), (target,), target, None)
            whole = shielded.all()
            places = np.flatnonzero(shielded)
            for chunk in _chunks(len(places), layout.plan):
                cases = chunk if whole else places[chunk]
                near = {variable: codes[variable, cases] for variable in blanket}
                joint = self._forward(layout, near, keep_tensors=False)[0].result
                result[:, cases] = _normalised(joint.reshape(len(joint), -1))
        if not shielded.all():
            rest = codes[:, ~shielded]
            rest[target] = -1
            exposed = np.empty((self.sizes[target], rest.shape[1]))
            for cases, layout, part, copies in self._batches(rest, (target,), target):
                joint = self._forward(layout, part, keep_tensors=False)[0].result
                marginal = _normalised(joint.reshape(len(joint), -1))
                exposed[:, cases] = (
                    marginal if copies is None or marginal.shape[1] == 1 else marginal[:, copies]
                )
            result[:, ~shielded] = exposed
        return result

    def expected_counts(self, codes: Codes, weights: Array) -> tuple[list[Array], Array]:
        """The cases expected in each cell of each table, and each case's log-likelihood."""
        counts = [np.zeros_like(table) for table in self.tables]
        likelihoods = np.empty(codes.shape[1])
        for cases, layout, part, copies in self._batches(codes, None, None):
            run, factors = self._forward(layout, part, keep_tensors=True)
            likelihood = _log_likelihood(run, part.shape[1], summed=False)
            likelihoods[cases] = likelihood if copies is None else likelihood[copies]
            shares = (weights[cases] if copies is None else summed(copies, weights[cases])) * np.isfinite(
                likelihood
            )
            for place, gradient in run.gradients(range(len(layout.tables)), weights=shares).items():
                table, joint = layout.tables[place], gradient * factors[place]
                if layout.plan.cased[place]:
                    joint = joint.reshape(-1, len(shares))
                    totals = joint.sum(axis=0)
                    joint *= np.divide(shares, totals, out=np.zeros_like(totals), where=totals > 0)
                    np.add.at(
                        counts[table].ravel(), self._cells(table, layout.fixed, part).ravel(), joint.ravel()
                    )
                else:
                    counts[table] += joint
        return counts, likelihoods

    def _batches(
        self, codes: Codes, targets: Scope | None, around: int | None
    ) -> Iterator[tuple[Any, _Layout, Codes, NDArray[np.intp] | None]]:
        """Some cases with their layout and codes. If equal cases were merged, the last item maps each to its copy."""
        total, done = codes.shape[1], 0
        pending: list[tuple[Any, Codes, Scope | None]] = [(None, codes, None)] if total else []
        while pending:
            places, part, order = pending.pop()
            count = part.shape[1]
            seen = np.count_nonzero(part >= 0, axis=1)
            fixed = frozenset(np.flatnonzero(seen == count).tolist())
            partly = frozenset(np.flatnonzero(seen).tolist()) - fixed
            layout = self._layout(fixed, partly, targets, around, order)
            plan = layout.plan
            if (split := self._best_split(plan, partly, seen)) is not None:
                places = np.arange(count) if places is None else places
                reuse = tuple(plan.order) if plan.work < 100 * _STEP_WORK else None
                pending += [
                    (places[half], part[:, half], reuse) for half in (part[split] < 0, part[split] >= 0)
                ]
                continue
            self.check_size(plan)
            if plan.work > _WORTH_MERGING and count > 1:
                used = sorted({v for table in layout.tables for v in self.families[table]} & (fixed | partly))
                first, copies = distinct(part[used])
                by_copy = np.argsort(copies, kind="stable")
                starts = np.searchsorted(copies[by_copy], np.arange(len(first) + 1))
            for chunk in _chunks(len(first) if plan.work > _WORTH_MERGING and count > 1 else count, plan):
                if plan.work > _WORTH_MERGING and count > 1:
                    own = by_copy[starts[chunk.start] : starts[chunk.stop]]
                    yield (
                        own if places is None else places[own],
                        layout,
                        part[:, first[chunk]],
                        copies[own] - chunk.start,
                    )
                    done += len(own)
                else:
                    yield chunk if places is None else places[chunk], layout, part[:, chunk], None
                    done += chunk.stop - chunk.start
                if total * plan.work > 1e9:
                    progress.info("Inference: %s of %s cases", f"{done:,}", f"{total:,}")

    def _best_split(self, plan: Plan, partly: frozenset[int], seen: NDArray[np.intp]) -> int | None:
        savings = {v: int(seen[v]) * plan.work_with[v] * (1 - 1 / self.sizes[v]) for v in partly}
        best = max(savings, key=savings.__getitem__, default=None)
        if best is None or not savings[best]:
            return None
        return (
            best
            if savings[best] > _STEP_WORK * len(plan.steps) or plan.cells[plan.largest] > MAX_CLIQUE_CELLS
            else None
        )

    def check_size(self, plan: Plan) -> None:
        names = listed(
            [self.network.variables[variable].id for variable in sorted(plan.scopes[plan.largest])]
        )
        way_out = "Leave out some arcs, give these fewer states, or observe some of them."
        if plan.cells[plan.largest] > MAX_CLIQUE_CELLS:
            raise LimitError(f"The clique of {names}", limit=MAX_CLIQUE_CELLS, unit="cells", way_out=way_out)
        if sum(plan.cells) > _MAX_CELLS_HELD:
            raise LimitError(
                f"Inference around {names}",
                limit=_MAX_CELLS_HELD,
                unit="cells in all cliques",
                way_out=way_out,
            )

    def _new_layout(
        self,
        fixed: frozenset[int],
        partly: frozenset[int],
        targets: Scope | None,
        around: int | None,
        order: Scope | None,
    ) -> _Layout:
        """With no `targets`, every table takes part. Else only those above a target or a finding do."""
        asked = set(targets or ()) - fixed
        tables = (
            range(len(self.tables))
            if targets is None
            else reachable({*fixed, *partly, *asked}, lambda variable: self.families[variable][:-1])
        )
        if around is not None:
            live = set(tables)

            def touching(variable: int) -> list[int]:
                return [table for table in (variable, *self.children[variable]) if table in live]

            def joined(variable: int) -> list[int]:
                return [
                    other
                    for table in touching(variable)
                    for other in self.families[table]
                    if other not in fixed
                ]

            free = reachable([around], joined)
            tables, partly = (
                sorted({table for variable in free for table in touching(variable)}),
                partly.intersection(free),
            )
        keep = tuple(asked) if len(asked) == 1 else ()
        soft = sorted(partly | (asked - set(keep)))
        scopes = [tuple(v for v in self.families[table] if v not in fixed) for table in sorted(tables)]
        cased = [
            len(scope) < len(self.families[table])
            for scope, table in zip(scopes, sorted(tables), strict=True)
        ]
        order = order and tuple(variable for variable in order if variable not in keep)
        if order and not {variable for scope in scopes for variable in scope} <= {*order, *keep}:
            order = None
        plan = Plan(
            [*scopes, *((one,) for one in soft)],
            cased + [True] * len(soft),
            self.sizes,
            keep=keep,
            order=order,
        )
        return _Layout(plan, tuple(sorted(tables)), fixed, tuple(soft))

    def _forward(self, layout: _Layout, codes: Any, *, keep_tensors: bool) -> tuple[Contraction, list[Array]]:
        plan = layout.plan
        factors = [
            self.tables[table].take(self._cells(table, layout.fixed, codes)) if cased else self.tables[table]
            for table, cased in zip(layout.tables, plan.cased, strict=False)
        ]
        factors += [_finding(self.sizes[variable], codes[variable]) for variable in layout.soft]
        floors = [*map(self._floor, layout.tables), *[0.0] * len(layout.soft)]
        return Contraction(plan, factors, floors, keep_tensors=keep_tensors), factors

    def _cells(self, table: int, fixed: frozenset[int], codes: Any) -> NDArray[np.intp]:
        """For each case, the places in a flat table of the cells that agree with it: (free variables..., cases)."""
        family = self.families[table]
        free, own = np.zeros((), np.intp), None
        for axis, variable in enumerate(family):
            stride = prod(self.sizes[later] for later in family[axis + 1 :])
            if variable in fixed:
                offset = np.multiply(codes[variable], stride, dtype=np.intp)
                own = offset if own is None else np.add(own, offset, out=own)
            else:
                free = np.add.outer(free, np.arange(self.sizes[variable]) * stride)
        return np.add.outer(free, own)  # type: ignore[arg-type]


def _chunks(count: int, plan: Plan) -> Iterator[slice]:
    cells = max(1, plan.cells_per_case)
    size = min(_CASES_AT_ONCE, max(_CELLS_AT_ONCE // cells, min(32, 16 * _CELLS_AT_ONCE // cells), 1))
    return (slice(start, min(count, start + size)) for start in range(0, count, size))


def distinct(codes: Codes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first of each set of equal cases, and for each case the number of its set."""
    rows = np.ascontiguousarray(np.vstack([np.maximum(codes, -1), np.zeros(codes.shape[1], codes.dtype)]).T)
    _, first, copies = np.unique(
        rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel(), return_index=True, return_inverse=True
    )
    return first, copies


def _finding(size: int, codes: Codes) -> Array:
    return ((codes == np.arange(size, dtype=codes.dtype)[:, None]) | (codes < 0)).astype(np.float64)


def _normalised(joint: Array) -> Array:
    with np.errstate(invalid="ignore", divide="ignore"):
        shares: Array = joint * (1 / joint.sum(axis=0))
    return shares


def _log_likelihood(run: Contraction, count: int, *, summed: bool) -> Array:
    with np.errstate(divide="ignore"):
        return np.broadcast_to(
            np.log(run.result.sum(axis=0) if summed else run.result) + run.log_scale, count
        )

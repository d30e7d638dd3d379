"""Dividing cases into batches, so that those of a batch share one plan."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.errors import LimitError
from ontobn.graphs import reachable
from ontobn.probability.inference.codes import Codes, distinct, observed
from ontobn.probability.inference.components import TABLE_WORK, Blanks, Components, Cost, Families
from ontobn.probability.inference.contraction import Array
from ontobn.probability.inference.elimination import Scope
from ontobn.probability.inference.factors import MAX_CLIQUE_CELLS, Schedule, Tables
from ontobn.probability.inference.planning import Plan
from ontobn.probability.network import Network
from ontobn.runtime import progress

_CELLS_AT_ONCE = 1 << 21
_CASES_AT_ONCE = 1 << 14
_STEP_WORK = 30_000
"""Planning and starting a step takes about as long as this many multiplications."""
_WORTH_MERGING = 5_000
"""With more work than this for each case, it pays to look for equal cases."""
_WORTH_COMPONENTS = 1_000_000
"""With more work than this for each case, it pays to look at the components of the blanks."""
_MANY_UNOBSERVED = 120
"""So it does if more variables than this have blanks, since their plan takes long to make."""
_BLANK_WORK = 8 * _STEP_WORK
"""That of planning for one variable with blanks."""
_CELL_WORK = 20
"""That of finding the components, for each cell of the table."""
FEW_PATTERNS = 50
"""Cases with no more different sets of blanks can have a plan for each."""
MAX_LINKED_BLANKS, MAX_LINKED_IN_EM = 20_000, 1_000
"""In the large components of a dense network. EM goes over them in each of its passes."""
_BEYOND_SPLITTING = MAX_CLIQUE_CELLS << 6
"""To bring a larger clique within the limit, a batch would be split until nearly each case had its own plan."""


class Batch(NamedTuple):
    """Some `cases`, by place. If equal ones were merged, `copies` gives each one's column in `codes`."""

    cases: Any
    schedule: Schedule
    codes: Codes
    copies: NDArray[np.intp] | None = None

    def spread(self, values: Array) -> Array:
        return values if self.copies is None or values.shape[-1] == 1 else values[..., self.copies]


class Batcher(Tables):
    """The plans for cases of one network.

    A variable that all cases of a batch observe is sliced out of the tables, and the others get a finding for each
    case. Where that is much cheaper, a batch is first split by whether it observes a variable. In a dense network
    with scattered blanks, each case is taken apart into the components of its blanks instead.
    """

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self._schedule = lru_cache(maxsize=512)(self._new_schedule)
        self.shielded = lru_cache(maxsize=None)(self._new_shielded)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.families]
        for *parents, child in self.families:
            for parent in parents:
                children[parent].append(child)
        return children

    @cached_property
    def layout(self) -> Families:
        return Families(self.families, self.sizes)

    def blanket(self, variable: int) -> list[int]:
        """The variables that shield one from all the rest: its parents, its children and their parents."""
        families = (self.families[one] for one in (variable, *self.children[variable]))
        return sorted(set().union(*families) - {variable})

    def if_worth_components(self, codes: Codes, targets: Scope | None) -> Blanks | None:
        seen, fixed, partly = observed(codes)
        if not partly:
            return None
        count, unobserved = codes.shape[1], len(codes) - len(fixed)
        tables = range(len(codes)) if targets is None else self.above({*fixed, *partly, *targets})
        blanks = cache(lambda: Blanks(self.layout, codes, tables))
        planning = unobserved * _BLANK_WORK
        least = (codes.size - seen.sum()) * TABLE_WORK + codes.size * _CELL_WORK
        may_beat_planning = unobserved > _MANY_UNOBSERVED and least < planning
        if may_beat_planning and _is_below(blanks().cost, planning):
            return blanks()
        plan = self._schedule(fixed, partly, targets, None, None).plan
        if plan.work <= _WORTH_COMPONENTS:
            return None
        self._check_linked(
            codes, blanks().cost, plan, MAX_LINKED_IN_EM if targets is None else MAX_LINKED_BLANKS
        )
        return blanks() if _beats(blanks().cost, plan, count) else None

    def if_worth_components_around(self, codes: Codes, targets: Sequence[int]) -> Blanks | None:
        unobserved = int(np.count_nonzero(codes.min(axis=1, initial=0) < 0))
        if unobserved <= _MANY_UNOBSERVED:
            return None
        _, fixed, partly = observed(codes)
        blanks = Blanks(self.layout, codes, self.above({*fixed, *partly, *targets}))
        cost = Cost(0, 0)
        for own in map(blanks.cost_around, targets):
            cost = Cost(cost.work + own.work, cost.blanks + own.blanks)
            if cost.blanks > MAX_LINKED_BLANKS:
                break
        if _is_below(cost, len(targets) * unobserved * _BLANK_WORK):
            return blanks  # Merely to plan for each target would take longer.
        plan = self._schedule(fixed, partly, (), None, None).plan
        self._check_linked(codes, cost, plan, MAX_LINKED_BLANKS)
        return blanks if _beats(cost, plan, len(targets) * codes.shape[1]) else None

    def _check_linked(self, codes: Codes, cost: Cost, plan: Plan, limit: int) -> None:
        """Refuse cases for which neither their components nor one plan will do."""
        is_dense = cost.blanks > limit and plan.cells[plan.largest] > _BEYOND_SPLITTING
        if is_dense and np.unique(np.packbits(codes < 0, axis=0), axis=1).shape[1] > FEW_PATTERNS:
            raise LimitError(
                f"Inference around {self._named(plan.scopes[plan.largest])}",
                limit=limit,
                unit="blanks in large connected groups",
                way_out="Leave out the cases with the most blanks, or some arcs.",
            )

    def scheduled_components(
        self, blanks: Blanks, large: Components, targets: Scope | None
    ) -> Iterator[tuple[Schedule, NDArray[np.intp]]]:
        """A plan for each different component, and its cases. `targets` are as in `_new_schedule`."""
        for free, cases in large.by_variables():
            tables = {one for own in free for one in (own, *self.children[own]) if blanks.takes_part[one]}
            asked = free.intersection(targets or ())
            if targets is not None:
                tables = self.above((tables - free) | asked, within=free)
            fixed = frozenset(one for table in tables for one in self.families[table]) - free
            keep = tuple(asked) if len(asked) == 1 else ()
            schedule = self.scheduled(tables, fixed, asked - set(keep), keep=keep)
            self.check_size(schedule.plan)
            yield schedule, cases

    def component_batches(
        self, codes: Codes, schedules: Iterable[tuple[Schedule, NDArray[np.intp]]]
    ) -> Iterator[Batch]:
        for schedule, cases in schedules:
            for batch in self._chunked(schedule, codes[:, cases]):
                yield batch._replace(cases=cases[batch.cases])

    def above(self, variables: Iterable[int], within: frozenset[int] | None = None) -> set[int]:
        """Some variables and their ancestors."""
        return set(
            reachable(
                variables,
                lambda own: [one for one in self.families[own][:-1] if within is None or one in within],
            )
        )

    def batches(self, codes: Codes, targets: Scope | None, around: int | None) -> Iterator[Batch]:
        total, done = codes.shape[1], 0
        pending: list[tuple[Any, Codes, Scope | None]] = [(None, codes, None)] if total else []
        while pending:
            places, part, order = pending.pop()
            count = part.shape[1]
            seen, fixed, partly = observed(part)
            schedule = self._schedule(fixed, partly, targets, around, order)
            plan = schedule.plan
            if (split := self._best_split(plan, partly, seen)) is not None:
                places = np.arange(count) if places is None else places
                reuse = tuple(plan.order) if plan.work < 100 * _STEP_WORK else None
                pending += [
                    (places[half], part[:, half], reuse) for half in (part[split] < 0, part[split] >= 0)
                ]
                continue
            self.check_size(plan)
            for batch in self._chunked(schedule, part):
                yield batch if places is None else batch._replace(cases=places[batch.cases])
                done += batch.codes.shape[1] if batch.copies is None else len(batch.copies)
                if total * plan.work > 1e9:
                    progress.info("Inference: %s of %s cases", f"{done:,}", f"{total:,}")

    def _chunked(self, schedule: Schedule, codes: Codes) -> Iterator[Batch]:
        cells = schedule.plan.cells_per_case
        if schedule.plan.work <= _WORTH_MERGING or codes.shape[1] == 1:
            yield from (Batch(chunk, schedule, codes[:, chunk]) for chunk in chunks(codes.shape[1], cells))
            return
        first, copies = distinct(
            codes[sorted({one for table in schedule.tables for one in self.families[table]})]
        )
        by_copy = np.argsort(copies, kind="stable")
        starts = np.searchsorted(copies[by_copy], np.arange(len(first) + 1))
        for chunk in chunks(len(first), cells):
            cases = by_copy[starts[chunk.start] : starts[chunk.stop]]
            yield Batch(cases, schedule, codes[:, first[chunk]], copies[cases] - chunk.start)

    def _best_split(self, plan: Plan, partly: frozenset[int], seen: NDArray[np.intp]) -> int | None:
        savings = {v: int(seen[v]) * plan.work_with[v] * (1 - 1 / self.sizes[v]) for v in partly}
        best = max(savings, key=savings.__getitem__, default=None)
        if best is None or not savings[best]:
            return None
        is_hopeless = plan.cells[plan.largest] > MAX_CLIQUE_CELLS
        return best if is_hopeless or savings[best] > _STEP_WORK * len(plan.steps) else None

    def _new_shielded(self, target: int) -> Schedule:
        return self.scheduled(
            (target, *self.children[target]), frozenset(self.blanket(target)), (), keep=(target,)
        )

    def _new_schedule(
        self,
        fixed: frozenset[int],
        partly: frozenset[int],
        targets: Scope | None,
        around: int | None,
        order: Scope | None,
    ) -> Schedule:
        """With no `targets`, every table takes part. Else only those above a target or a finding do."""
        asked = set(targets or ()) - fixed
        tables = set(range(len(self.tables)))
        if targets is not None:
            tables = self.above({*fixed, *partly, *asked})
        if around is not None:

            def touching(variable: int) -> set[int]:
                return tables.intersection((variable, *self.children[variable]))

            def joined(variable: int) -> list[int]:
                return [
                    other
                    for table in touching(variable)
                    for other in self.families[table]
                    if other not in fixed
                ]

            free = reachable([around], joined)
            tables, partly = set().union(*map(touching, free)), partly.intersection(free)
        keep = tuple(asked) if len(asked) == 1 else ()
        return self.scheduled(tables, fixed, partly | (asked - set(keep)), keep=keep, order=order)


def _beats(cost: Cost, plan: Plan, runs: int) -> bool:
    """Whether components are much cheaper than so many runs of a plan."""
    return _is_below(cost, runs * plan.work / 4)


def _is_below(cost: Cost, work: float) -> bool:
    return cost.blanks <= MAX_LINKED_BLANKS and cost.work + cost.blanks * _BLANK_WORK < work


def chunks(count: int, cells_per_case: int) -> Iterator[slice]:
    """As many cases at a time as stay near the processor. Large tensors go alone, as plain matrix products."""
    size = _CELLS_AT_ONCE // max(1, cells_per_case)
    size = min(_CASES_AT_ONCE, max(size, 32)) if size >= 8 else 1
    return (slice(start, min(count, start + size)) for start in range(0, count, size))

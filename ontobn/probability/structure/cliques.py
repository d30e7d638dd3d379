"""Keeping inference feasible while a network gains arcs."""

from collections.abc import Sequence
from math import prod

from ontobn.probability.inference.elimination import Scope, elimination_order
from ontobn.reasoning.structure import MAX_TABLE_CELLS

ADDED_CELLS = 1 << 24
"""What added arcs may bring to all cliques together."""
_QUICK = 50
"""With fewer variables, a new order of elimination costs next to nothing."""


class CliqueLimit:
    """The cliques that variable elimination makes of some scopes, and whether they have room for a larger one.

    A clique may grow to the largest that there was, or to its share of `ADDED_CELLS`. The share falls with the number
    of variables, and with the `blanks` in an average case, for which EM goes through the cliques. Any pair has room.
    """

    def __init__(self, scopes: Sequence[Scope], sizes: Sequence[int], blanks: float = 0) -> None:
        self._scopes, self._sizes = list(scopes), sizes
        self._place, self._later = self._eliminated(self._scopes)
        cells = [self._cells(*clique) for clique in self._later.items()]
        share = max(int(ADDED_CELLS / len(sizes) ** 1.5 / (1 + blanks)), prod(sorted(sizes)[-2:]))
        self._largest = max(share, *cells)
        self.largest_table = min(self._largest, MAX_TABLE_CELLS)
        self._total = sum(cells)
        self._most = self._total + ADDED_CELLS
        self._failures = self._waits = 0

    def takes(self, number: int, scope: Scope) -> bool:
        """Put a scope in the place of one, if there is room."""
        if prod(self._sizes[one] for one in scope) > self.largest_table:
            return False
        if fits := self._filled(scope) or self._reordered(number, scope):
            self._scopes[number] = scope
        return fits

    def _filled(self, scope: Scope) -> bool:
        """In the present order, a scope joins the clique of its first variable, and so on with the rest of that."""
        rest, grown, total = set(scope), {}, self._total
        while rest:
            rest.remove(first := min(rest, key=self._place.__getitem__))
            if rest <= self._later[first]:
                break
            rest |= self._later[first]
            total += (cells := self._cells(first, rest)) - self._cells(first, self._later[first])
            if cells > self._largest or total > self._most:
                return False
            grown[first] = set(rest)
        self._later |= grown
        self._total = total
        return True

    def _reordered(self, number: int, scope: Scope) -> bool:
        """In a large network, each failure doubles the wait for the next try."""
        if self._waits:
            self._waits -= 1
            return False
        place, later = self._eliminated([*self._scopes[:number], scope, *self._scopes[number + 1 :]])
        cells = [self._cells(*clique) for clique in later.items()]
        if max(cells) > self._largest or sum(cells) > self._most:
            self._waits = len(self._sizes) // _QUICK << self._failures
            self._failures += 1
            return False
        self._place, self._later, self._total = place, later, sum(cells)
        return True

    def _eliminated(self, scopes: Sequence[Scope]) -> tuple[dict[int, int], dict[int, set[int]]]:
        """Each variable's place in a good order, and the later variables in its clique."""
        order = elimination_order(scopes, self._sizes)
        place = {variable: at for at, variable in enumerate(order)}
        later: dict[int, set[int]] = {variable: set() for variable in order}

        def join(members: Sequence[int]) -> None:
            if members:
                first, *rest = sorted(members, key=place.__getitem__)
                later[first].update(rest)

        for scope in scopes:
            join(scope)
        for variable in order:
            join(list(later[variable]))
        return place, later

    def _cells(self, first: int, later: set[int]) -> int:
        return self._sizes[first] * prod(self._sizes[one] for one in later)

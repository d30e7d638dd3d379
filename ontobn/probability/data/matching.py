"""Which column belongs to which node. A near miss is offered, and never taken."""

import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from ontobn.cells.values import ColumnError, key, name_key
from ontobn.probability.data.mapping import DataMapping, NodeMapping
from ontobn.probability.data.units import heading_unit, heading_without_unit
from ontobn.reasoning.wording import listed

_SPELLINGS = 4
_PER_FRACTION = re.compile(r"(?i)gy ?/ ?f")
_MOST_COMPARED = 200_000


@lru_cache(maxsize=1 << 14)
def spellings_of(name: str) -> tuple[str, ...]:
    """Ever looser ones: as written, in any case, in any punctuation, and without a unit in brackets."""
    return name, key(name), name_key(name), name_key(heading_without_unit(name))


class Headings:
    """The headings of a table, by each of their spellings."""

    def __init__(self, names: Iterable[str]) -> None:
        self._spelt: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(_SPELLINGS)]
        for name in names:
            for spelt, spelling in zip(self._spelt, spellings_of(name), strict=True):
                if spelling:
                    spelt[spelling].append(name)

    def find(self, *names: str) -> str | None:
        """The column that one of some names means."""
        columns = (self.at(level, name) for level in range(_SPELLINGS) for name in names)
        return next(filter(None, columns), None)

    def has(self, level: int, name: str) -> bool:
        return spellings_of(name)[level] in self._spelt[level]

    def at(self, level: int, name: str, taken: Collection[str] = ()) -> str | None:
        alike = self._spelt[level].get(spellings_of(name)[level], ())
        found = [column for column in alike if column not in taken and _measure_the_same(name, column)]
        if len(found) > 1:
            shown = listed(list(map(repr, found)))
            if len(set(found)) == 1:
                raise ColumnError(name, f"the headings {shown} all fit. Rename one.")
            way_out = "Rename one, or give it in a mapping."
            raise ColumnError(name, f"the headings {shown} all fit.", key="column", way_out=way_out)
        return found[0] if found else None


def columns_of(
    headings: Headings, known: Mapping[str, Sequence[str]], mapping: DataMapping
) -> dict[str, str]:
    """The column of each node that has one. `known` gives each node's id and label, and then its synonyms.

    The closest spelling wins. One that two nodes share tells nothing, and no column serves two nodes.
    """
    unset = NodeMapping()
    nodes = {name: mapping.nodes.get(name, unset) for name in known}
    wanted = [name for name, node in nodes.items() if not node.hidden]
    columns = _as_stated(headings, {name: nodes[name] for name in wanted})
    taken = {column for name, column in columns.items() if not nodes[name].summary}
    stated = {name: [node.column] if node.column else [] for name, node in nodes.items()}
    by_id = {name: own[:1] for name, own in known.items()}
    tiers: Iterable[tuple[Mapping[str, Sequence[str]], int]] = chain(
        [(by_id, 0)],
        ((stated, level) for level in range(1, _SPELLINGS)),
        (
            ({name: own[:last] for name, own in known.items()}, level)
            for last in (2, None)
            for level in range(_SPELLINGS)
        ),
    )
    for place, (names, level) in enumerate(tiers):
        if len(columns) == len(wanted):
            break
        seeking = [
            name
            for name in wanted
            if name not in columns
            and not (place == 0 and stated[name])
            and any(headings.has(level, one) for one in names[name])
        ]
        owners = defaultdict(set)
        for name, own in names.items() if seeking else ():
            for one in own:
                owners[spellings_of(one)[level]].add(name)
        for name in seeking:
            own_only = (one for one in names[name] if len(owners[spellings_of(one)[level]]) == 1)
            if column := next(filter(None, (headings.at(level, one, taken) for one in own_only)), None):
                columns[name] = column
                taken.add(column)
    return {name: columns[name] for name in known if name in columns}


def near_misses(
    known: Mapping[str, Sequence[str]], nodes: Sequence[str], spare: Sequence[str]
) -> dict[str, str]:
    """For some nodes that have no column, the `spare` one that is most like it.

    >>> near_misses({"Dose": ["Dose"], "Age": ["Age"]}, ["Dose", "Age"], ["Dose (planned)", "Plan"])
    {'Dose': 'Dose (planned)'}
    """
    spelt = {name_key(column): column for column in spare}
    found = {}
    for node in nodes[: _MOST_COMPARED // len(spare)][:20] if spare else ():
        for name in map(name_key, known[node][:2]):
            within = [
                one for one in spelt if len(min(one, name, key=len)) > 2 and (one in name or name in one)
            ]
            near = difflib.get_close_matches(name, spelt, 1, 0.65) or sorted(within, key=len)
            if near:
                found[node] = spelt[near[0]]
                break
    return found


def _as_stated(headings: Headings, nodes: Mapping[str, NodeMapping]) -> dict[str, str]:
    """A mapping may make two variables of one column, if it recodes, bins or sums them up differently.

    A column that is named for this table is not left to the node that had its heading in training.
    """
    columns: dict[str, str] = {}
    first: dict[object, str] = {}
    for name, node in sorted(nodes.items(), key=lambda pair: pair[1].fitted):
        if node.column and (
            column := headings.at(0, node.column) if node.fitted else headings.find(node.column)
        ):
            treatment = (
                column,
                tuple(node.recode.items()),
                node.bins,
                node.states,
                node.summary,
                node.constant,
            )
            if (other := first.setdefault(treatment, name)) == name:
                columns[name] = column
            elif node.fitted == nodes[other].fitted:
                raise ColumnError(
                    column, f"it cannot hold both {other} and {name}. Give each its own, and fit anew."
                )
    return columns


def _measure_the_same(name: str, column: str) -> bool:
    """V20 (%) is not V20 (cc), and a Dose (Gy/fx) is no Dose."""
    if _PER_FRACTION.search(column) and not re.search("(?i)fr|fx|dpf", name):
        return False
    if (
        name == column
        or name_key(name) == name_key(column)
        or name == heading_without_unit(name)
        or column == heading_without_unit(column)
    ):
        return True
    own, other = heading_unit(name), heading_unit(column)
    return bool(own and other and own.quantity == other.quantity)

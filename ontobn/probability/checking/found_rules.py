"""The rules that `fit` found, as a check applies them.

Nobody asked for these rules, so they ask nothing of a table: one is passed over if a column is lacking, and says
nothing of a plan with a value that is no number.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from ontobn.cells.expressions import Expression, ExpressionError, Operands
from ontobn.cells.values import name_key
from ontobn.probability.data.binding import Binding
from ontobn.probability.data.source import ReadyOperands

_PRODUCT, _SUM = re.compile(r"[*×/]"), re.compile(r"[-+−]")
_QUOTED = re.compile(r"`[^`]*`")


class FoundRule(Expression):
    """Its names are those of variables."""

    def evaluate(self, operands: Operands) -> Any:
        if not isinstance(operands, Binding):
            return super().evaluate(operands)
        values = {name: operands.values(_variable(operands, name)) for name in self.names}
        looked_up = operands.source.looked_up
        return super().evaluate(
            ReadyOperands({name: looked_up(own.column, own.numbers) for name, own in values.items()})
        )


def found_rules_for(binding: Binding) -> list[FoundRule]:
    """Those for which a table has the columns, unless a rule of the user's own has taken their place."""
    rules = []
    for rule in map(FoundRule, binding.mapping.found_rules):
        names = [_variable(binding, name) for name in rule.names]
        is_product = bool(re.search(r"[^\d ] \* ", _QUOTED.sub("x", rule.text).partition("<=")[0]))
        if all(names) and not is_stated(binding, names, is_product=is_product):
            rules.append(rule)
    return rules


def is_stated(binding: Binding, variables: Collection[str], *, is_product: bool) -> bool:
    """Whether the mapping already joins these variables by such arithmetic, in a rule or a derived column."""
    columns, mapping = {binding.columns[name] for name in variables}, binding.mapping
    stated = [(text, set[str]()) for text in mapping.rules]
    stated += [(text, {name}) for name, text in mapping.derived.items() if name in columns]
    for text, own in stated:
        used, signs = _expanded(binding, text, mapping.derived)
        if columns <= used | own and (_PRODUCT if is_product else _SUM).search(signs):
            return True
    return False


def _expanded(binding: Binding, text: str, derived: Mapping[str, str]) -> tuple[set[str], str]:
    """The columns that an expression uses, and its text, both with those of the `derived` columns in it."""
    expression, columns, signs = Expression(text), set(), _QUOTED.sub("", text)
    for name in expression.names:
        with suppress(ExpressionError):
            columns.add(binding.column_for(name, expression))
    rest = {name: own for name, own in derived.items() if name not in columns}
    for column in columns & derived.keys():
        more, further = _expanded(binding, derived[column], rest)
        columns, signs = columns | more, signs + further
    return columns, signs


def _variable(binding: Binding, name: str) -> str:
    """The one of this name that has a column, or "". A renamed variable has its former name as a synonym."""
    if name in binding.known:
        return name if name in binding.columns else ""
    return next((one for one in binding.columns if name_key(name) in map(name_key, binding.known[one])), "")

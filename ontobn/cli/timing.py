"""The options that cut a long table into slices."""

from typing import Annotated

from typer import Option

import ontobn
from ontobn.ontology.listing import split_states

SliceLength = Annotated[
    str | None,
    Option("--slice", metavar="LENGTH", help="A number, or for dates such as 12h. By default 1, or one day."),
]
SeverityOrders = Annotated[
    list[str] | None,
    Option(
        "--severity",
        metavar="'X=a;b;c'",
        help="A variable's states from best to worst, to settle ties in a slice; for numbers, X=highest or X=lowest.",
    ),
]


def severities(orders: list[str] | None) -> dict[str, tuple[str, ...]]:
    pairs = [order.partition("=") for order in orders or ()]
    if not all(sign for _, sign, _ in pairs):
        raise ontobn.OntobnError("Give an order of severity as 'X=best;worse;worst'.")
    return {name.strip(): split_states(states) for name, _, states in pairs}

"""The options that cut a long table into slices."""

from typing import Annotated

from typer import Option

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

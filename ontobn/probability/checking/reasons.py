"""Why a value of a plan is flagged."""

from enum import IntEnum
from typing import NamedTuple

NOT_CHECKED = "not checked"


class Kind(IntEnum):
    """The gravest first."""

    RULE = 0
    UNREADABLE = 1
    NEVER_SEEN = 2
    UNUSUAL_NUMBER = 3
    IMPROBABLE = 4
    WHOLE_PLAN = 5


REASON_KINDS = (*(kind.name.lower().replace("_", " ") for kind in Kind), "")
"""The ordered categories of the column `reason_kind`: a `Kind` is its own code, and the last is for no flag."""


class Reason(NamedTuple):
    """`rule` is the text of the one that is broken."""

    kind: Kind
    rule: str = ""


class Parameter(NamedTuple):
    """A column of the plans. `variable` is its place in the model, or None if only a rule uses it."""

    name: str
    column: str
    variable: int | None = None

"""The most probable explanation as text, rows and JSON."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ontobn.probability.inference.most_probable import MostProbable
from ontobn.reasoning.wording import listed


def probability_text(log_probability: float) -> str:
    """Also where a float would be 0.

    >>> probability_text(-1), probability_text(-2000)
    ('0.368', '2.58e-869')
    """
    return f"{Decimal(log_probability).exp():.3g}"


def explanation_heading(found: MostProbable) -> str:
    if not found.states:
        return "Every variable is given, so nothing is left to explain."
    given = ", given the findings" if found.given else ""
    return f"The most probable combination has a probability of {probability_text(found.log_probability)}{given}."


def tie_words(found: MostProbable) -> str:
    return f"It is a tie: a combination with another state of {listed(found.tied)} is just as probable."


def explanation_lines(found: MostProbable) -> Iterator[str]:
    yield explanation_heading(found)
    width = max(map(len, found.states), default=0)
    yield from (f"  {name:<{width}}  {state}" for name, state in found.states.items())
    if found.tied:
        yield tie_words(found)


def explanation_columns(found: MostProbable) -> dict[str, list[Any]]:
    count = len(found.states)
    return {
        "variable": list(found.states),
        "state": list(found.states.values()),
        "tied": [name in found.tied for name in found.states],
        "joint_probability": [found.probability] * count,
        "log_probability": [found.log_probability] * count,
    }


def plain_explanation(found: MostProbable) -> dict[str, Any]:
    return {"probability": found.probability, **vars(found)}


def explanation_json(found: MostProbable) -> str:
    return json.dumps(plain_explanation(found), indent=1) + "\n"

"""95% intervals for standardised risks and means, and for their differences and ratios.

A risk has Wilson's interval, which holds for rare outcomes too. Those of a difference and a ratio are put together from
the two risks' own (the method of variance estimates recovery, which for a crude difference is Newcombe's).
"""

import math

from scipy.special import stdtrit

from ontobn.probability.effects.results import Estimate
from ontobn.probability.effects.standardising import Standardised

_Z = 1.959963984540054
_ROUNDING = 1e-12


def wilson(risk: float, rows: float) -> Estimate:
    """
    >>> [round(end, 4) for end in wilson(81 / 263, 263)]
    [0.308, 0.2553, 0.3662]
    """
    added = _Z**2 / rows
    middle = (risk + added / 2) / (1 + added)
    half = math.sqrt(added * risk * (1 - risk) + added**2 / 4) / (1 + added)
    return Estimate(risk, middle - half if risk > 0 else 0.0, middle + half if risk < 1 else 1.0)


def risk_of(level: Standardised) -> Estimate:
    """On as many rows as would give a plain share the same variance."""
    smoothed = float(level.expected.mean())
    risk = 0.0 if level.mean < _ROUNDING else 1.0 if level.mean > 1 - _ROUNDING else level.mean
    return wilson(risk, smoothed * (1 - smoothed) / level.variance + 1)


def risk_difference(level: Standardised, reference: Standardised) -> Estimate:
    one, other, correlation = risk_of(level), risk_of(reference), _correlation(level, reference)

    def reach(first: float, second: float) -> float:
        return math.sqrt(max(first**2 + second**2 - 2 * correlation * first * second, 0))

    value = one.value - other.value
    return Estimate(
        value,
        value - reach(one.value - one.low, other.high - other.value),
        value + reach(one.high - one.value, other.value - other.low),
    )


def risk_ratio(level: Standardised, reference: Standardised) -> Estimate | None:
    """None if neither level has any risk. Over a risk of 0, the ratio and its upper end are infinite."""
    one, other, correlation = risk_of(level), risk_of(reference), _correlation(level, reference)
    if not (one.value or other.value):
        return None
    inverse = _least_ratio(other, one, correlation)
    return Estimate(
        one.value / other.value if other.value else math.inf,
        _least_ratio(one, other, correlation),
        1 / inverse if inverse else math.inf,
    )


def mean_of(level: Standardised) -> Estimate:
    return _student(level.mean, level.variance, level)


def mean_difference(level: Standardised, reference: Standardised) -> Estimate:
    variance = level.variance + reference.variance - 2 * level.covariance(reference)
    return _student(level.mean - reference.mean, max(variance, 0), level, reference)


def _least_ratio(one: Estimate, other: Estimate, correlation: float) -> float:
    """The r at which the interval of `one - r * other` begins at 0."""
    below, above = one.value - one.low, other.high - other.value
    square, constant = other.value**2 - above**2, one.value**2 - below**2
    linear = one.value * other.value - correlation * below * above
    return constant / (linear + math.sqrt(max(linear**2 - square * constant, 0))) if constant > 0 else 0.0


def _correlation(level: Standardised, reference: Standardised) -> float:
    return level.covariance(reference) / math.sqrt(level.variance * reference.variance)


def _student(value: float, variance: float, *levels: Standardised) -> Estimate:
    """With Satterthwaite's degrees of freedom."""
    unsteadiness = sum(level.noise**2 / level.freedom for level in levels)
    freedom = max(variance**2 / unsteadiness, 1) if unsteadiness else math.inf
    half = float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
    return Estimate(value, value - half, value + half)

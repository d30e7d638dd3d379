"""Plain ways to find odd plans, which a network has to beat: frequency, nearest neighbours, isolation forest.

They see the same columns as the network, with numbers as they are, and know which make up the prescription.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.checking.catches import RivalScores
from ontobn.probability.checking.spoiling import meanings_of
from ontobn.probability.data.cases import Cases
from ontobn.probability.inference.codes import BLANK, UNSEEN
from ontobn.probability.inference.contraction import Array

MAX_PAST_PLANS = 5000
_MOST_LEVELS = 100
_MOST_PAIRED = 30
_AT_ONCE = 500
_TREES = 100
_NEAR = 0.1
"""Numbers are alike within this many standard deviations."""
Scored = Iterator[tuple[str, Array]]
"""Each setting, and how suspect it finds each new plan."""


class _Feature(NamedTuple):
    """One variable in the past plans, and then in the new ones.

    `codes` number the past values, the commonest first. `numbers` are standardised, if it holds any.
    """

    codes: NDArray[np.intp]
    numbers: Array | None
    is_prescribed: bool


def rival_scores(
    past: Cases, tables: Sequence[Cases], prescription: Sequence[str], seed: int
) -> list[RivalScores]:
    """Those of each of the `tables`."""
    rows = np.random.default_rng(seed).permutation(past.table.rows)[:MAX_PAST_PLANS]
    features = [_feature(name, past, rows, tables, name in prescription) for name in tables[0].columns]
    scopes = {"all values": features, "the prescription": [one for one in features if one.is_prescribed]}
    scopes = {words: own for words, own in scopes.items() if own}
    found: dict[tuple[str, str], Array] = {}
    for words, own in scopes.items():
        for rival, settings in (
            ("frequency", _frequency(own, len(rows))),
            ("nearest neighbours", _neighbours(own, len(rows))),
            ("isolation forest", _forest(own, len(rows), seed)),
        ):
            found |= {(rival, f"{setting}, of {words}"): scores for setting, scores in settings}
    ends = np.cumsum([0, *(one.table.rows for one in tables)])
    return [{key: scores[start:end] for key, scores in found.items()} for start, end in pairwise(ends)]


def _feature(
    name: str, past: Cases, rows: NDArray[np.intp], tables: Sequence[Cases], is_prescribed: bool
) -> _Feature:
    places: dict[float | str, int] = {"": 0}
    meant, amounts = [], []
    for cases in (past, *tables):
        values = cases.binding.values(name)
        own = cases.table.columns[values.column].codes[rows if cases is past else slice(None)]
        meant.append(np.array([places.setdefault(one, len(places)) for one in meanings_of(values)])[own])
        amounts.append(values.numbers[own])
    counts = np.bincount(meant[0], minlength=len(places))
    counts[0] = 0
    ranks = np.where(counts > 0, np.argsort(np.argsort(-counts, kind="stable")), UNSEEN)
    ranks[0] = BLANK
    known, numbers = amounts[0][np.isfinite(amounts[0])], None
    if 2 * len(known) > counts.sum():
        numbers = (np.concatenate(amounts) - np.median(known)) / (known.std() or 1)
    return _Feature(ranks[np.concatenate(meant)], numbers, is_prescribed)


def _frequency(features: Sequence[_Feature], past: int) -> Scored:
    exact = np.array([_counts(one.codes, past) for one in features])
    near = np.array([_counts_near(one, own, past) for one, own in zip(features, exact, strict=True)])
    for words, counts in (("value", exact), ("value, counting those near it", near)):
        surprise = np.log((past + 0.5) / (counts + 0.5))
        yield f"the rarest {words}", surprise.max(axis=0) + surprise.mean(axis=0) / 100
        yield f"the mean rarity of each {words}", surprise.mean(axis=0)
    if 2 <= len(features) <= _MOST_PAIRED:
        shortfalls = []
        for first, second in combinations(range(len(features)), 2):
            one, other = features[first].codes, features[second].codes
            pairs = np.unique((one - UNSEEN) * (past - UNSEEN) + other, return_inverse=True)[1]
            found = _counts(np.where((one == BLANK) | (other == BLANK), BLANK, pairs), past)
            shortfalls.append(np.log((exact[first] * exact[second] / past + 1) / (found + 1)))
        yield "the pair that is rarest for its two values", np.max(shortfalls, axis=0)


def _counts(codes: NDArray[np.intp], past: int) -> Array:
    """How many past plans have each new one's value. A blank is not rare."""
    counts = np.bincount(codes[:past] - UNSEEN, minlength=max(codes.max(), 0) - UNSEEN + 1).astype(np.float64)
    counts[BLANK - UNSEEN] = past
    return counts[codes[past:] - UNSEEN]


def _counts_near(feature: _Feature, exact: Array, past: int) -> Array:
    if feature.numbers is None:
        return exact
    known, new = np.sort(feature.numbers[:past]), feature.numbers[past:]
    return np.where(
        np.isnan(new), exact, np.searchsorted(known, new + _NEAR) - np.searchsorted(known, new - _NEAR)
    )


def _points(features: Sequence[_Feature], *, by_name: bool = False) -> NDArray[np.float32]:
    """(plans, dimensions). Two different names are 1 apart. `by_name`, so are any two numbers, and a little more."""
    columns = []
    for codes, numbers, _ in features:
        if numbers is not None:
            columns.append(np.nan_to_num(numbers).clip(-30, 30)[:, None] * (0.3 if by_name else 1))
        if numbers is None or by_name:
            levels = [UNSEEN, *range(min(codes.max() + 1, _MOST_LEVELS))]
            columns.append((codes[:, None] == levels) * np.float32(np.sqrt(0.5)))
    return np.hstack(columns, dtype=np.float32)


def _distances(features: Sequence[_Feature], past: int, *, by_name: bool) -> Iterator[Array]:
    """(new plans, past plans), a part at a time."""
    from sklearn.metrics.pairwise import euclidean_distances

    points = _points(features, by_name=by_name).astype(np.float64)
    for start in range(past, len(points), _AT_ONCE):
        yield euclidean_distances(points[start : start + _AT_ONCE], points[:past])


def _neighbours(features: Sequence[_Feature], past: int) -> Scored:
    most = min(20, past)
    for words, by_name in (("numbers by their distance", False), ("numbers also as names", True)):
        parts = (
            np.partition(part, most - 1)[:, :most] for part in _distances(features, past, by_name=by_name)
        )
        nearest = np.sort(np.vstack([part.copy() for part in parts]))
        for count in (1, 5, 20):
            yield f"the {count} nearest, {words}", nearest[:, :count].mean(axis=1)
    findings, doses = ([one for one in features if one.is_prescribed == side] for side in (False, True))
    if findings and doses:
        sides = (_distances(own, past, by_name=own is doses) for own in (findings, doses))
        scores = [_misfit(*pair) for pair in zip(*sides, strict=True)]
        yield "the prescription among patients with like findings", np.concatenate(scores)


def _misfit(findings: Array, prescriptions: Array) -> Array:
    """How much rarer a prescription is among the nearest patients than among all."""
    weights, alike = (
        np.exp(-2 * (findings**2 - (findings**2).min(axis=1, keepdims=True))),
        np.exp(-4 * prescriptions**2),
    )
    usual = alike.mean(axis=1) + 1e-9
    return np.asarray(np.log(usual * (weights.sum(axis=1) + 1) / ((weights * alike).sum(axis=1) + usual)))


def _forest(features: Sequence[_Feature], past: int, seed: int) -> Scored:
    from sklearn.ensemble import IsolationForest

    rarities = [np.log1p(_counts(np.append(one.codes[:past], one.codes), past)) for one in features]
    for words, points in (
        ("the values", _points(features)),
        ("how common each value is", np.transpose(rarities)),
    ):
        forest = IsolationForest(n_estimators=_TREES, max_samples=min(past, 1024), random_state=seed % 2**32)
        yield f"trees on {words}", -forest.fit(points[:past]).score_samples(points[past:])

"""The share of wrong plans that the check catches, and that its rivals catch with as many false alarms."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontobn.probability.checking.measures import roc
from ontobn.probability.inference.contraction import Array

_Z = 1.959964
RivalScores = Mapping[tuple[str, str], Array]
"""By rival and setting, how suspect each plan is."""


class Verdicts(NamedTuple):
    """On copies of so many different `plans`."""

    plans: int
    flagged: NDArray[np.bool_]
    rivals: RivalScores


class FoldVerdicts(NamedTuple):
    clean: Verdicts
    kinds: Mapping[str, Verdicts]
    prescription: tuple[str, ...]
    dose: str | None


class Share(NamedTuple):
    """With its 95% interval."""

    share: float
    interval: tuple[float, float]


class RivalShare(NamedTuple):
    """In the `setting` that suited this kind of error best."""

    share: float
    interval: tuple[float, float]
    setting: str


class Caught(NamedTuple):
    """So many `errors` of one kind were planted in copies of so many `plans`."""

    errors: int
    plans: int
    check: Share
    rivals: Mapping[str, RivalShare]


class Catches(NamedTuple):
    """`false_alarms` is the share of the `clean` plans that the check flags, and so each rival too."""

    clean: int
    false_alarms: Share
    kinds: Mapping[str, Caught]
    prescription: tuple[str, ...]
    dose: str | None

    @property
    def rivals(self) -> list[str]:
        return list(dict.fromkeys(name for one in self.kinds.values() for name in one.rivals))


def catches_of(folds: Sequence[FoldVerdicts]) -> Catches:
    clean = _pooled([fold.clean for fold in folds])
    kinds = {
        name: _caught(clean, _pooled([fold.kinds[name] for fold in folds if name in fold.kinds]))
        for name in dict.fromkeys(name for fold in folds for name in fold.kinds)
    }
    alarms = share_of(clean.flagged.mean(), clean.plans)
    return Catches(clean.plans, alarms, kinds, folds[0].prescription, folds[0].dose)


def _pooled(folds: Sequence[Verdicts]) -> Verdicts:
    settings = [one for one in folds[0].rivals if all(one in fold.rivals for fold in folds)]
    return Verdicts(
        sum(fold.plans for fold in folds),
        np.concatenate([fold.flagged for fold in folds]),
        {one: np.concatenate([fold.rivals[one] for fold in folds]) for one in settings},
    )


def _caught(clean: Verdicts, wrong: Verdicts) -> Caught:
    best: dict[str, RivalShare] = {}
    for (rival, setting), scores in clean.rivals.items():
        share = caught_at(scores, wrong.rivals[rival, setting], clean.flagged.mean())
        if rival not in best or share > best[rival].share:
            best[rival] = RivalShare(*share_of(share, wrong.plans), setting)
    return Caught(len(wrong.flagged), wrong.plans, share_of(wrong.flagged.mean(), wrong.plans), best)


def caught_at(clean: Array, wrong: Array, false_alarms: float) -> float:
    """The share of `wrong` scores above the threshold that so many `clean` ones pass. A tie is settled by lot.

    >>> caught_at(np.array([0, 0, 1, 1]), np.array([1, 2]), 0.25)
    0.75
    """
    curve = roc(np.append(clean, wrong).round(5), np.arange(len(clean) + len(wrong)) >= len(clean))
    return float(np.interp(false_alarms, curve.false_positive_rate, curve.true_positive_rate))


def share_of(share: float, plans: int) -> Share:
    """Wilson's interval. All copies of a plan count as one, so it is wide rather than narrow.

    >>> [round(end, 3) for end in share_of(1, 100).interval]
    [0.963, 1.0]
    """
    share, weight = float(share), _Z**2 / plans
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = ((share + weight / 2 + side) / (1 + weight) for side in (-half, half))
    return Share(share, (max(0.0, min(low, share)), min(1.0, max(high, share))))

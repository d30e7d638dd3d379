"""What to adjust for, as JSON."""

import json
from collections.abc import Sequence
from typing import Any

from ontobn.reasoning.causal.analysis import Analysis
from ontobn.reasoning.causal.answers import CausalPath, Covariate, LevelChange, PathState, SetCheck
from ontobn.translators.networks.skeleton_json import plain_support

MOST_CITED = 2000


def plain_adjustment(analysis: Analysis, check: SetCheck | None, *, full: bool = False) -> dict[str, Any]:
    """What a large diagram's report leaves out is null, and is named under `not_worked_out`."""
    question, whole = analysis.question, full or not analysis.is_large
    colliders = analysis.colliders if full or not analysis.is_wide else None
    cited = None if full else MOST_CITED if whole else 0

    def covariates(these: Sequence[Covariate]) -> list[dict[str, Any]]:
        found = [{"name": one.name, "measured": one.measured} for one in these]
        for values, one in zip(found, these[:cited], strict=False):
            values.update(_path(one.path))
        return found

    def changed(change: LevelChange) -> dict[str, Any]:
        return vars(change) | {
            role: covariates(getattr(change, role)) for role in ("confounders", "mediators")
        }

    obstacle = analysis.obstacle if whole or not analysis.to_measure else None
    worked_out = {"colliders": colliders is not None, "paths": whole, "without_weak": whole}
    worked_out["smallest_set"] = whole or not analysis.more_sets
    return {
        "format": "ontobn-adjust/1",
        "exposure": analysis.exposure,
        "outcome": analysis.outcome,
        "lag": question.lag,
        "strongest_level": question.cited.scale.strongest,
        "filters": {
            name: getattr(question.recipe, name)
            for name in ("min_level", "until", "where", "avoid", "max_steps", "static")
        },
        "has_effect": analysis.has_effect,
        "is_reversed": analysis.is_reversed,
        "minimal_sets": analysis.minimal_sets,
        "more_sets": analysis.more_sets,
        "smallest_set": analysis.smallest_set if worked_out["smallest_set"] else None,
        "best_set": analysis.best_set,
        "optimality": analysis.optimality,
        "best_minimal_set": analysis.best_minimal_set,
        "to_measure": analysis.to_measure,
        "obstacle": obstacle and _path(obstacle),
        "confounders": covariates(analysis.confounders),
        "mediators": covariates(analysis.mediators),
        "colliders": colliders and covariates(colliders),
        "outcome_descendants": covariates(analysis.outcome_descendants),
        "without_weak": list(map(changed, analysis.without_weak)) if whole else None,
        "with_weak": analysis.with_weak and changed(analysis.with_weak),
        "dropped": [[arc.cause, arc.effect] for arc in question.cited.dropped],
        "checked": check and plain_check(check),
        "notes": question.notes,
        "not_worked_out": [part for part, done in worked_out.items() if not done],
    }


def plain_check(check: SetCheck) -> dict[str, Any]:
    def states(these: Sequence[PathState]) -> list[dict[str, Any]]:
        return [{"closed_by": one.closed_by, **_path(one.path)} for one in these]

    return {
        "adjusted": check.adjusted,
        "valid": check.valid,
        "unmeasured": check.unmeasured,
        "more_open_paths": check.more_open_paths,
        "forbidden": [{"name": one.name, "role": one.role, **_path(one.path)} for one in check.forbidden],
        **{kind: states(getattr(check, kind)) for kind in ("open_paths", "closed_paths", "causal_paths")},
    }


def to_adjustment_json(values: dict[str, Any]) -> str:
    """One line for each key."""
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _path(path: CausalPath) -> dict[str, Any]:
    return {"path": str(path), "level": path.level, "support": list(map(plain_support, path.support))}

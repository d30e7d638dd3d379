"""What the tab shows of a question and of a ticked set. This is the slow part, and makes no widgets."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ontobn.api.adjusting import Adjustment, CheckedSet
from ontobn.explorer.visit import DRAWING
from ontobn.reasoning.causal.answers import CausalPath
from ontobn.reasoning.wording import counted, listed, support_lines
from ontobn.translators.reports.adjustment import check_lines, hidden_lines, premise_lines, weak_lines

MOST_VARIABLES = 40
"""Of each role."""
_MOST_SETS = 5
_FORBIDDEN = {
    "mediator": "is a mediator: adjusting for it hides part of the effect",
    "outcome descendant": "follows from the outcome: adjusting for it distorts the effect",
    "mediator descendant": "follows from a mediator: adjusting for it hides part of the effect",
}


class Overview(NamedTuple):
    """All that no tick changes. `roles` has the variables to list, and `sets` a caption for each set to offer."""

    adjustment: Adjustment
    roles: dict[str, str]
    sets: dict[tuple[str, ...], str]
    more: list[str]
    premises: list[str]


class Verdict(NamedTuple):
    check: CheckedSet
    headline: str
    warnings: list[str]
    variables: list[dict[str, Any]]
    paths: list[dict[str, Any]]
    svg: str


def overview_of(adjustment: Adjustment) -> Overview:
    sets = {tuple(names): "Minimal" for names in adjustment.minimal_sets[:_MOST_SETS]}
    if (best := adjustment.best_set) is not None:
        caption = "Best, and minimal" if sets.pop(tuple(best), None) else "Best"
        sets = {tuple(best): caption, **sets}
    groups = {
        "confounder": adjustment.confounders,
        "mediator": adjustment.mediators,
        "collider": [] if adjustment.is_wide else adjustment.colliders,
        "effect of the outcome": adjustment.outcome_descendants,
    }
    roles: dict[str, str] = {}
    for role, covariates in groups.items():
        roles |= {one.name: role for one in covariates[:MOST_VARIABLES] if one.name not in roles}
    more = [
        f"Only the first {MOST_VARIABLES} with the role “{role}” are listed. Add any other by name."
        for role, covariates in groups.items()
        if len(covariates) > MOST_VARIABLES
    ]
    if adjustment.is_wide:
        more.append("The diagram is large, so colliders are not listed. A tick on one is still judged.")
    if len(adjustment.minimal_sets) > _MOST_SETS:
        count = f"{'over ' * adjustment.more_sets}{len(adjustment.minimal_sets):,}"
        more.append(f"There are {count} minimal sets. The JSON download lists them.")
    others = sorted({name for names in sets for name in names}.union(adjustment.to_measure) - roles.keys())
    others += [name for state in adjustment.check().open_paths for name in state.path.names[1:-1]]
    roles |= {name: "" for name in others[: 5 * MOST_VARIABLES] if name not in roles}
    useful = {*others, *(name for names in sets for name in names)}
    roles = dict(sorted(roles.items(), key=lambda one: (one[1] != "confounder", one[0] not in useful)))
    return Overview(adjustment, roles, sets, more, list(premise_lines(adjustment)))


def weak_text(adjustment: Adjustment) -> str:
    if adjustment.is_large:
        return "The diagram is too large to weigh them here. Raise the least evidence in the Network tab instead."
    return "\n".join(filter(None, [*weak_lines(adjustment), *hidden_lines(adjustment)]))


def verdict_of(
    overview: Overview, ticked: Sequence[str], marked: Collection[str], *, has_table: bool
) -> Verdict:
    adjustment = overview.adjustment
    check = adjustment.check(ticked)
    paths = [state.path for state in (*check.open_paths, *check.closed_paths, *check.causal_paths)]
    on_paths = {name for path in paths for name in path.names[1:-1]}
    roles = overview.roles | dict.fromkeys(sorted(on_paths.union(ticked, marked) - overview.roles.keys()), "")

    def row(name: str, role: str) -> dict[str, Any]:
        is_measured = adjustment.variable(name)[0].selected
        lack = "" if is_measured or name in marked else "no column" if has_table else "cannot be measured"
        note = ", ".join(filter(None, (role, lack)))
        return {"name": name, "note": note, "measured": is_measured, "marked": name in marked}

    with DRAWING:
        svg = check.picture().decode()
    variables = [row(name, role) for name, role in roles.items()]
    return Verdict(check, _headline(check), list(_warnings(check)), variables, list(_path_rows(check)), svg)


def _headline(check: CheckedSet) -> str:
    if not check.adjusted and check.valid:
        return "No adjustment is needed: no path biases the comparison."
    count = f"{'over ' * check.more_open_paths}{counted(len(check.open_paths), 'open path')}"
    if not check.adjusted:
        return f"Without adjustment the comparison is biased, by {count}."
    return next(check_lines(check)) + (f" It leaves {count}." if check.open_paths else "")


def _warnings(check: CheckedSet) -> Iterator[str]:
    yield from (f"{one.name} {_FORBIDDEN[one.role]}." for one in check.forbidden)
    if check.unmeasured:
        yield f"Not measured: {listed(check.unmeasured)}."
    if opened := next((state.path for state in check.open_paths if _colliders(state.path)), None):
        yield f"A tick has opened the path {_arrows(opened)}, at the collider {listed(_colliders(opened))}."
    adjustment = check.adjustment
    if not adjustment.minimal_sets:
        way_out = f"Measure {listed(adjustment.to_measure, 20)} as well." if adjustment.to_measure else ""
        yield f"No set of the measured variables is valid. {way_out or 'Measuring more does not help.'}"


def _colliders(path: CausalPath) -> list[str]:
    forward = path.trail.forward
    return [name for place, name in enumerate(path.names[1:-1]) if forward[place] and not forward[place + 1]]


def _arrows(path: CausalPath) -> str:
    steps = zip(path.trail.forward, path.names[1:], strict=True)
    return path.names[0] + "".join(f" {'→' if forward else '←'} {name}" for forward, name in steps)


def _path_rows(check: CheckedSet) -> Iterator[dict[str, Any]]:
    for kind, states in (
        ("open", check.open_paths),
        ("closed", check.closed_paths),
        ("causal", check.causal_paths),
    ):
        for path, closed_by in states:
            notes = [
                f"by {listed(closed_by)}" if closed_by else "",
                f"level {path.level}" if path.level else "",
            ]
            is_cut = kind == "causal" and bool(closed_by)
            yield {
                "kind": "open" if is_cut else kind,
                "state": "Causal, but blocked" if is_cut else kind.capitalize(),
                "text": _arrows(path),
                "note": ", ".join(filter(None, notes)),
                "statements": [[line.strip() for line in support_lines(step)] for step in path.support],
            }

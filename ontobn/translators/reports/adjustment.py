"""What to adjust for, as text that an epidemiologist reads."""

from collections.abc import Iterator, Sequence

from ontobn.messages import Message, Setting
from ontobn.reasoning.causal.analysis import Analysis
from ontobn.reasoning.causal.answers import CausalPath, Covariate, LevelChange, SetCheck
from ontobn.reasoning.structure import Structure
from ontobn.reasoning.wording import counted, filters_in_words, listed, support_lines

_SETS_SHOWN = 10
_NAMES_SHOWN = 50
_PATHS_SHOWN = 10
_FORBIDDEN = {
    "mediator": "is a mediator",
    "outcome descendant": "follows from the outcome",
    "mediator descendant": "follows from a mediator",
}


def adjustment_lines(analysis: Analysis, *, explain: bool = False, full: bool = False) -> Iterator[str]:
    """With `explain`, each path has its statements. A large diagram's report is whole only with `full`."""
    yield f"Effect of {analysis.exposure} on {analysis.outcome}"
    yield from premise_lines(analysis)
    yield ""
    yield from (
        _set_lines(analysis) if analysis.minimal_sets else _no_set_lines(analysis, explain=explain, full=full)
    )
    whole = full or not analysis.is_large
    if whole and analysis.more_sets:
        yield f"A smallest set of all: {_set_text(analysis.smallest_set or ())}"
    colliders = analysis.colliders if full or not analysis.is_wide else None
    for title, advice, covariates in (
        ("Confounders", "common causes of exposure and outcome", analysis.confounders),
        ("Mediators", "do not adjust for them", analysis.mediators),
        ("Colliders", "adjusting for one opens a path, which the rest of a set must close", colliders),
        ("Effects of the outcome", "do not adjust for them", analysis.outcome_descendants),
    ):
        if covariates:
            yield ""
            yield f"{title} ({len(covariates):,}): {advice}"
            yield from _covariate_lines(covariates, explain=explain, paths=whole)
    if whole:
        yield from weak_lines(analysis)
    yield from hidden_lines(analysis, explain=explain)
    if colliders is None:
        left_out = "the colliders" if whole else "the colliders, the cited paths and the weak statements"
        yield ""
        yield Message(
            f"The diagram is large, so {left_out} were not worked out. Use ", Setting("full", True), "."
        )


def check_lines(check: SetCheck, *, explain: bool = False) -> Iterator[str]:
    yield f"Adjusting for {_set_text(check.adjusted)} is {'valid' if check.valid else 'not valid'}."
    if check.unmeasured:
        yield f"  Not measured: {listed(check.unmeasured, _NAMES_SHOWN)}"
    for one in check.forbidden:
        yield from _path_lines(f"  {one.name} {_FORBIDDEN[one.role]}: ", one.path, explain=explain)
    for state in check.open_paths:
        yield from _path_lines("  Open: ", state.path, explain=explain)
    if check.more_open_paths:
        yield "  Longer paths are open too."
    for state in check.closed_paths:
        yield f"  Closed by {listed(state.closed_by)}: {state.path}"


def premise_lines(analysis: Analysis) -> Iterator[str]:
    question = analysis.question
    if filters := filters_in_words(
        Structure(nodes=(), arcs=(), recipe=question.recipe, avoided=question.avoided)
    ):
        yield f"Only statements {filters}."
    if question.strengths:
        yield f"Levels are those of the weakest step of a path; {question.cited.scale}."
    if any(one >= question.cited.size for one in question.effect.ancestors):
        when = f"{counted(question.lag, 'step')} before" if question.lag else "in the same step as"
        yield f"Some statements have a lag. The exposure is taken {when} the outcome, the soonest that it can act."
        yield "Values from more than one step before the exposure count as not measured."
    if dropped := question.cited.dropped:
        yield f"Dropped to break cycles: {listed([f'{arc.cause} -> {arc.effect}' for arc in dropped])}"
    yield from question.notes
    if not question.effect.diagram.parents[question.effect.exposure]:
        yield f"No cause of {analysis.exposure} is stated, so no confounder can show."
    if analysis.is_reversed:
        yield f"{analysis.outcome} is a cause of {analysis.exposure}, not an effect. Are the two the wrong way round?"
    elif not analysis.has_effect:
        yield f"No causal path leads from {analysis.exposure} to {analysis.outcome}. A valid set should show no effect."


def _set_text(names: Sequence[str]) -> str:
    return listed(names, _NAMES_SHOWN) or "nothing"


def _set_lines(analysis: Analysis) -> Iterator[str]:
    sets = analysis.minimal_sets
    if sets == [[]]:
        yield "No adjustment is needed."
    elif len(sets) == 1 and not analysis.more_sets:
        yield f"Adjust for: {_set_text(sets[0])}"
    else:
        count = f"the first {len(sets):,}; there are more" if analysis.more_sets else f"{len(sets):,}"
        yield f"Adjust for any one of these minimal sets ({count}):"
        yield from (f"  {number}. {_set_text(names)}" for number, names in enumerate(sets[:_SETS_SHOWN], 1))
        if len(sets) > _SETS_SHOWN:
            yield f"  and {len(sets) - _SETS_SHOWN:,} more, which a .json file holds"
    if analysis.best_set is not None:
        if sets != [analysis.best_set] or analysis.more_sets:
            yield f"For the most precise estimate, adjust for: {_set_text(analysis.best_set)}"
    elif analysis.best_minimal_set is not None:
        if analysis.optimality == "depends":
            yield "Which set gives the most precise estimate depends on the strengths of the effects."
        else:
            yield "Whether one set always gives the most precise estimate was not settled: the diagram is too large."
        if len(sets) > 1:
            yield f"The most precise of the minimal sets: {_set_text(analysis.best_minimal_set)}"


def _no_set_lines(analysis: Analysis, *, explain: bool, full: bool) -> Iterator[str]:
    yield "No set of the measured variables is valid."
    obstacle = analysis.obstacle if full or not (analysis.is_large and analysis.to_measure) else None
    if obstacle:
        yield from _path_lines("  This path stays open: ", obstacle, explain=explain)
    if analysis.to_measure:
        yield f"Measure as well: {_set_text(analysis.to_measure)}"
    elif analysis.is_reversed:
        yield "Measuring more does not help, since the outcome causes the exposure."
    elif not analysis.question.measuring and analysis.question.cited.unmeasurable:
        yield "No further node of this network helps. To learn whether measuring a hidden cause would, ask its hub."
    else:
        yield "Measuring more does not help: no variable that could be added closes every such path."


def _path_lines(lead: str, path: CausalPath, *, explain: bool) -> Iterator[str]:
    yield f"{lead}{path}" + (f"  (level {path.level})" if path.level else "")
    if explain:
        yield from (f"      {line}" for step in path.support for line in support_lines(step))
    elif citations := dict.fromkeys(" ".join(one.split()) for step in path.support for one in step.citations):
        first, *others = citations
        yield f"      {first}" + (f" (and {counted(len(others), 'more citation')})" if others else "")


def _covariate_lines(covariates: Sequence[Covariate], *, explain: bool, paths: bool) -> Iterator[str]:
    def name(one: Covariate) -> str:
        return one.name if one.measured else f"{one.name} (not measured)"

    shown = covariates[: (None if explain else _PATHS_SHOWN) if paths else 0]
    for one in shown:
        yield from _path_lines(f"  {name(one)}: ", one.path, explain=explain)
    if rest := covariates[len(shown) :]:
        more = f" and {len(rest) - _NAMES_SHOWN:,} more" if len(rest) > _NAMES_SHOWN else ""
        yield f"  {'Also: ' * bool(shown)}{listed(list(map(name, rest[:_NAMES_SHOWN])), _NAMES_SHOWN)}{more}"


def weak_lines(analysis: Analysis) -> Iterator[str]:
    question = analysis.question
    if not question.strengths:
        return
    yield ""
    if len(question.strengths) == 1:
        yield f"All of this rests on statements of level {question.cited.scale.strength(question.strengths[0])}."
    elif not analysis.without_weak:
        yield "The sets, confounders and mediators are the same without the weaker statements."
    for change in analysis.without_weak:
        yield f"Without the statements weaker than level {change.level}:"
        yield from _change_lines(change, "lost", "no causal path is left")


def hidden_lines(analysis: Analysis, *, explain: bool = False) -> Iterator[str]:
    if change := analysis.with_weak:
        yield ""
        yield f"Hidden by the filter: with the statements weaker than level {analysis.question.recipe.min_level},"
        yield from _change_lines(change, "further", "a causal path appears", explain=explain)


def _change_lines(
    change: LevelChange, fate: str, effect: str, *, explain: bool | None = None
) -> Iterator[str]:
    """Confounders have their paths, unless `explain` is None."""
    if change.effect_differs:
        yield f"  {effect}"
    if change.confounders:
        yield f"  {fate} confounders: {listed([one.name for one in change.confounders], _NAMES_SHOWN)}"
        for one in () if explain is None else change.confounders[:_PATHS_SHOWN]:
            yield from _path_lines("    ", one.path, explain=bool(explain))
    if change.mediators:
        yield f"  {fate} mediators: {listed([one.name for one in change.mediators], _NAMES_SHOWN)}"
    sets = change.minimal_sets
    if not change.sets_differ:
        yield "  the minimal sets are the same"
    elif not sets:
        yield "  no set is valid"
    elif sets == [[]]:
        yield "  no adjustment is needed"
    else:
        yield f"  adjust for: {_set_text(sets[0])}" + (
            f" (or {counted(len(sets) - 1, 'other set')})" if sets[1:] else ""
        )

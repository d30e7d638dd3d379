"""The expected utility of choices, such as therapies, from a table of utilities."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ontobn.cells.numbers import numbers
from ontobn.cells.values import key
from ontobn.errors import OntobnError
from ontobn.probability.data.evidence import Observations
from ontobn.probability.data.names import resolved
from ontobn.probability.data.table import Table
from ontobn.probability.inference.codes import BLANK, Codes
from ontobn.probability.inference.likelihoods import with_likelihoods
from ontobn.probability.inference.queries import ImpossibleEvidenceError
from ontobn.probability.limits import check_result
from ontobn.probability.model import BayesianNetwork

ReadValues = Callable[[Mapping[str, object]], Observations]


class _Term(NamedTuple):
    """The utility counts for the choice when the variables have the `states`, coded as one case."""

    choice: str
    states: Codes
    utility: float


def expected_utilities(
    model: BayesianNetwork, table: Table, given: Observations, read: ReadValues
) -> list[tuple[str, float]]:
    """Each choice with its expected utility, the best first. `read` turns a row's values into states."""
    terms = _terms(model, table, read)
    engine, findings = with_likelihoods(model.engine, given)
    states = np.hstack([term.states for term in terms])
    states = np.pad(states, ((0, len(given.weights)), (0, 0)), constant_values=BLANK)
    joint = np.hstack([findings, np.where(states < 0, findings, states)])
    logs = engine.posteriors(joint).log_likelihood
    if np.isneginf(logs[0]):
        raise ImpossibleEvidenceError(given.given)
    contradicted = ((states >= 0) & (findings >= 0) & (states != findings)).any(axis=0)
    chances = np.where(contradicted, 0, np.exp(logs[1:] - logs[0]))
    totals = dict.fromkeys((term.choice for term in terms), 0.0)
    for term, chance in zip(terms, chances.tolist(), strict=True):
        totals[term.choice] += chance * term.utility
    return sorted(totals.items(), key=lambda pair: -pair[1])


def _terms(model: BayesianNetwork, table: Table, read: ReadValues) -> list[_Term]:
    known = model.aliases
    choice, utility = table.column("choice"), table.column("utility")
    others = [name for name in table.names if name not in (choice, utility, "")]
    # A misspelt heading is an error: passed over, it would make its terms count always.
    if len(set(resolved(known, others))) < len(others):
        raise OntobnError(f"Two columns of {table.title} mean the same variable. Keep one.")
    table.fetch([choice, utility, *others])
    if not table.rows:
        raise OntobnError(f"{table.title} has no rows.")
    check_result(table.rows * len(known))
    written = table.columns[utility]
    amounts = np.take(numbers(list(map(key, written.values)), utility, usual=table.usual), written.codes)
    terms, spellings = [], dict[str, str]()
    for row in range(table.rows):
        cells = {name: values[codes[row]].strip() for name, (values, codes) in table.columns.items()}
        try:
            if not cells[choice]:
                raise OntobnError("the choice is blank. Name one in each row.")
            if np.isnan(amounts[row]):
                raise OntobnError(f"the utility '{cells[utility]}' is not a number.")
            name = spellings.setdefault(key(cells[choice]), cells[choice])
            _, states, doubts, _ = read({column: cells[column] for column in others if cells[column]})
            if doubts:
                raise OntobnError(f"{doubts[0]} Give one of its states.")
            terms.append(_Term(name, states, float(amounts[row])))
        except OntobnError as error:
            raise OntobnError(f"{table.title}, row {row + 1}: {error}") from None
    return terms

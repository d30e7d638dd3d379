"""The value of information as text, rows and JSON."""

import json
from collections.abc import Iterator
from typing import Any

from ontobn.ontology.listing import joined_names
from ontobn.probability.inference.information import Information
from ontobn.translators.reports.columns import aligned


def evidence_in_words(found: Information) -> str:
    return joined_names(f"{name} = {state}" for name, state in found.given.items())


def information_lines(found: Information) -> Iterator[str]:
    targets = found.targets
    sides = ["prior", "posterior", "change"] if found.given else ["prior"]
    yield "Entropy in bits" + (f", before and after {evidence_in_words(found)}" if found.given else "")
    rows = []
    for name, one in targets.items():
        bits = one.prior_entropy, one.posterior_entropy, one.posterior_entropy - one.prior_entropy
        rows.append([name, *(f"{value:z.3f}" for value in bits[: len(sides)])])
    yield from aligned([["", *sides], *rows])
    tables = [("with no evidence", [one.prior_information for one in targets.values()], set[str]())]
    if found.given:
        left = [one.posterior_information for one in targets.values()]
        tables.append(("that is left after the evidence", left, set(found.given) - set(found.weighted)))
    for when, columns, known in tables:
        names = [name for name in columns[0] if name not in known]
        names.sort(key=lambda name: -round(sum(column[name] for column in columns), 9))
        if names:
            yield f"\nMutual information in bits, {when}"
            rows = [[name, *(f"{column[name]:.3f}" for column in columns)] for name in names]
            yield from aligned([["", *targets], *rows])


def information_rows(found: Information) -> list[dict[str, Any]]:
    rows = []
    for name, one in found.targets.items():
        rows.append(("entropy", name, "", one.prior_entropy, one.posterior_entropy))
        rows += [
            ("mutual information", name, finding, bits, one.posterior_information[finding])
            for finding, bits in one.prior_information.items()
        ]
    header = "measure", "target", "finding", "prior_bits", "posterior_bits"
    return [dict(zip(header, row, strict=True)) for row in rows]


def information_json(found: Information) -> str:
    targets = {name: one._asdict() for name, one in found.targets.items()}
    return json.dumps({"unit": "bits", "given": found.given, "targets": targets}, indent=1) + "\n"

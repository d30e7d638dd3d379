"""The audit of a network against a hub as text, and any audit as CSV and JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ontobn.ontology.names import folded
from ontobn.ontology.records import Scale
from ontobn.probability.structure.findings import DataAudit
from ontobn.reasoning.audit import ArcFinding, Verdict
from ontobn.reasoning.matching import NodeMatch
from ontobn.reasoning.wording import counted, support_lines
from ontobn.translators.reports import data_audits
from ontobn.translators.tables.writing import to_delimited

_TITLES: dict[Verdict, str] = {
    "supported": "Supported by the hub",
    "reversed": "Reversed: the hub has the other direction",
    "unknown": "Unknown to the hub",
    "missing": "In the hub, but missing from the network",
}
_COLUMNS = ("cause", "effect", "verdict", "level", "lag", "note", "via", "citations")


def audit_lines(matches: Sequence[NodeMatch], findings: Sequence[ArcFinding], scale: Scale) -> Iterator[str]:
    counts = Counter(finding.verdict for finding in findings)
    matched = sum(bool(match.concept) for match in matches)
    tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in _TITLES)
    yield f"{matched:,} of {counted(len(matches), 'node')} matched. Arcs: {tally} ({scale})"
    for node, label, concept, by, suggestions in matches:
        if concept is None and suggestions:
            near = ", ".join(f"'{one.label}'" for one in suggestions)
            yield f"  {node}: not matched. Perhaps {near}; say so in a mapping"
        elif concept is None:
            yield f"  {node}: not matched"
        elif folded(concept.label) not in (folded(label), folded(node)):
            yield f"  {node}: {concept.label} (by {by})"
    for verdict, title in _TITLES.items():
        if counts[verdict]:
            yield f"{title}:"
        for finding in findings:
            if finding.verdict == verdict:
                yield from _finding_lines(finding)


def _finding_lines(finding: ArcFinding) -> Iterator[str]:
    facts = []
    if finding.level:
        facts.append(f"level {finding.level}")
    if finding.lag:
        facts.append("one step later")
    if finding.note:
        facts.append(finding.note)
    arc = f"  {finding.cause} -> {finding.effect}"
    yield f"{arc} ({'; '.join(facts)})" if facts else arc
    if finding.verdict != "supported":
        yield from (f"      {line}" for step in finding.support for line in support_lines(step))


def to_audit_csv(findings: Sequence[ArcFinding] | None, data: DataAudit | None) -> str:
    """With both, an arc has one row, and the cells are blank on the side that says nothing of it."""
    arcs = [
        {name: " | ".join(cell) if isinstance(cell, list) else cell for name, cell in arc.items()}
        for arc in _arcs(findings, data)
    ]
    columns = _columns(findings, data)
    return to_delimited(columns, ([arc[name] for name in columns] for arc in arcs))


def to_audit_json(
    matches: Sequence[NodeMatch], findings: Sequence[ArcFinding] | None, scale: Scale, data: DataAudit | None
) -> str:
    document: dict[str, Any] = {"format": "ontobn-audit/1"}
    if findings is not None:
        document["strongest_level"] = scale.strongest
        document["nodes"] = [
            {"node": node, "label": label, "iri": one and one.iri, "concept": one and one.label, "by": by}
            | {"suggestions": [other.label for other in suggestions]}
            for node, label, one, by, suggestions in matches
        ]
    if data:
        document["data"] = data_audits.overview(data)
    return json.dumps(document | {"arcs": _arcs(findings, data)}, ensure_ascii=False, indent=1) + "\n"


def _columns(findings: Sequence[ArcFinding] | None, data: DataAudit | None) -> list[str]:
    if findings is None:
        return [*_COLUMNS[:2], *data_audits.COLUMNS, "note"]
    return [*_COLUMNS, *data_audits.COLUMNS, "data_note"] if data else [*_COLUMNS]


def _arcs(findings: Sequence[ArcFinding] | None, data: DataAudit | None) -> list[dict[str, Any]]:
    columns = _columns(findings, data)
    blank = dict.fromkeys(columns)
    arcs = {one[:3]: blank | dict(zip(_COLUMNS, _row(one), strict=True)) for one in findings or ()}
    for one in data.arcs if data else ():
        arc = arcs.setdefault((one.cause, one.effect, 0), blank | {"cause": one.cause, "effect": one.effect})
        arc |= data_audits.cells(one) | {columns[-1]: data_audits.note_on(one)}
    return list(arcs.values())


def _row(one: ArcFinding) -> tuple[Any, ...]:
    via = [step.target.label for step in one.support[:-1]]
    citations = list(dict.fromkeys(citation for step in one.support for citation in step.citations))
    return one.cause, one.effect, one.verdict, one.level, one.lag, one.note, via, citations

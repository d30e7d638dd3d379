"""What is asked of each stored file, through calls that every version has. Each answer is plain data."""

from functools import partial
from pathlib import Path

import ontobn

_NETWORKS = (".json", ".net", ".oobn", ".xdsl", ".bif", ".xmlbif")
_FLAG_COLUMNS = "Plan variable value probability flagged reason expected against plan_score plan_flagged"
_LONG = {"id": "id", "time": "time"}


def _rows(frame, columns):
    cells = frame[columns.split()].astype(object)
    return [
        [cell if isinstance(cell, bool | int | float | None) else str(cell) for cell in row]
        for row in cells.where(cells.notna(), None).to_numpy().tolist()
    ]


def hub(name):
    found = ontobn.load(name)
    fields = "cause effect level citations year lag stated_on heritable remarks".split()
    return {
        "statements": [[getattr(one, field) for field in fields] for one in found.statements],
        "concepts": {
            iri: [one.label, one.parents, one.definitions, one.synonyms, one.states]
            for iri, one in found.concepts.items()
        },
    }


def _structure(skeleton):
    return {
        "nodes": [[one.id, one.label, one.iri, one.states] for one in skeleton.nodes],
        "arcs": [
            [one.cause, one.effect, one.level, one.lag, [step.citations for step in one.support]]
            for one in skeleton.arcs
        ],
        "hidden": [one.effects for one in skeleton.hidden_causes],
    }


def structure(name):
    return _structure(ontobn.load_network(name).structure)


def arc_list(name):
    """Without the citations, which 0.1.0 wrote to an arc list but did not read from it."""
    found = structure(name)
    return found | {"arcs": [arc[:4] for arc in found["arcs"]]}


def recipe(name):
    return _structure(ontobn.load("hub.owl").extract(recipes=name))


def _tables(model):
    return {
        one.id: [
            one.label,
            one.states,
            one.parents,
            None if one.table is None else one.table.ravel().tolist(),
        ]
        for one in model.variables
    }


def tables(name):
    return _tables(ontobn.load_network(name))


def query(name):
    return ontobn.query(name, {"Total Dose": 66, "Duration": 46}, targets=["Stage", "Technique"])


def flags(**options):
    return _rows(ontobn.flag("static.json", "today.csv", id="Plan", **options), _FLAG_COLUMNS)


def predictions():
    return _rows(ontobn.predict("static.json", "today.csv", "Stage"), "row variable state probability")


def courses(name, **options):
    if Path(name).suffix != ".json":  # These files do not hold the settings.
        options |= {"slice": "12h", "severity": {"Fever": ["none", "mild", "high"]}}
    frame = ontobn.monitor(name, "next-day.csv", targets="Infection", ignore="Infection", **_LONG, **options)
    return _rows(frame, "id time variable state probability kind")


def answers(name):
    elicited = ontobn.read_answers("over-time.json", name)
    return {"problems": [one.kind for one in elicited.problems], "tables": _tables(elicited.partial)}


def _for_each(ask, *names):
    return {f"{ask.__name__} {name}": partial(ask, name) for name in names}


_STATIC, _DYNAMIC = ([stem + suffix for suffix in _NETWORKS] for stem in ("static", "dynamic"))
QUESTIONS = {
    **_for_each(hub, "typed.csv", "sheet.csv", "sheet.xlsx", "hub.owl", "hub.ttl", "hub.jsonld", "hub.ofn"),
    **_for_each(structure, "skeleton.json", "skeleton.dagitty", "skeleton.graphml"),
    **_for_each(structure, "skeleton.net", "over-time.json", "static.json"),
    **_for_each(arc_list, "skeleton.csv"),
    **_for_each(recipe, "skeleton.json", "vetoed.json", "over-time.json"),
    **_for_each(tables, *_STATIC, *_DYNAMIC, "elicited.json"),
    **_for_each(query, *_STATIC),
    **_for_each(courses, *_DYNAMIC),
    **_for_each(answers, "blank.csv", "blank.xlsx", "filled.csv", "filled.xlsx"),
    "flags": flags,
    "flags at a threshold": partial(flags, threshold=0.05),
    "predictions": predictions,
    "beliefs": lambda: courses("dynamic.json", beliefs=ontobn.Beliefs.load("beliefs.json")),
    "fit plans.toml": lambda: _tables(
        ontobn.fit("skeleton.json", "plans.csv", mapping="plans.toml", prior=1)
    ),
    "fit stays.toml": lambda: _tables(
        ontobn.fit("over-time.json", "stays.csv", mapping="stays.toml", prior=1, **_LONG)
    ),
}

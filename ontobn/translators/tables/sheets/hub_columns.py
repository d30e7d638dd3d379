"""The columns of the two sheets that make a hub."""

from ontobn.translators.tables.rows import Columns
from ontobn.translators.tables.sheets.unreviewed import refuse_review_sheet

STATEMENTS = Columns(
    ("cause", "effect"),
    ("level", "citation", "year", "lag", "stated_on", "inherited", "strongest_level", "take_as_is"),
    {
        **dict.fromkeys(("evidence level", "level of evidence", "evidence"), "level"),
        **dict.fromkeys(("citations", "reference", "references"), "citation"),
        **dict.fromkeys(("publication year", "date"), "year"),
        "causes": "cause",
        "effects": "effect",
    },
    stand_ins=(("source", "target"), ("from", "to")),
    screen=refuse_review_sheet,
)
CONCEPTS = Columns(
    ("concept",),
    (
        *("parents", "definition", "synonyms", "states", "ncit", "snomed", "icd10"),
        *("xrefs", "other_labels", "node_id", "iri", "rejected_causes", "take_as_is"),
    ),
    {
        **dict.fromkeys(("label", "name", "concepts"), "concept"),
        **dict.fromkeys(("parent", "superclass"), "parents"),
        **dict.fromkeys(("nci", "nci id", "ncit id", "ncit code"), "ncit"),
        **dict.fromkeys(("snomed id", "snomed ct", "snomed ct id", "sctid"), "snomed"),
        **dict.fromkeys(("icd10 id", "icd10 code"), "icd10"),
        "synonym": "synonyms",
    },
)
FURTHER = ("sign", "probability", "count", "origin")
"""Columns of statements that a curator may have had for another purpose, so they count only if their values fit."""
XREF_PREFIXES = {"ncit": "NCIT", "snomed": "SNOMEDCT", "icd10": "ICD10"}

STATEMENT_HINTS = {
    "cause": "A concept's name. Letter case does not matter.",
    "effect": "The concept that depends on the cause.",
    "level": "The evidence level, 1 to 4. Level 4 is the strongest, unless a strongest_level column says 1.",
    "citation": "One source. For a second, add a row, or a column 'citation 2'.",
    "year": "Leave empty to take it from the citation.",
    "lag": "1 if the effect follows one time step later.",
    "stated_on": "Whose subclasses inherit the statement: those of the effect (the default) or of the cause.",
    "sign": "+ if the cause raises the effect, - if it lowers it.",
    "probability": "That the cause, when present, brings the effect about: from 0 to 1.",
    "count": "The number of supporting observations.",
}
CONCEPT_HINTS = {
    "concept": "The name. A concept needs a row here only if you have more to say of it.",
    "parents": "Broader concepts, with semicolons between them.",
    "synonyms": "Other names, with semicolons between them.",
    "states": "The values of its variable, in order, such as: absent; present",
    "constant": "yes if it keeps one value over a stay, as age does.",
}

REVIEW = Columns(
    ("cause", "effect", "accept"),
    (
        *("sign", "level", "sentence", "score", "standing", "hub_statement", "citation", "year", "reference"),
        *("cause_words", "effect_words", "cause_id", "effect_id", "lag", "stated_on", "probability", "count"),
        *("inherited", "strongest_level"),
    ),
    {
        **{
            alias: key
            for alias, key in STATEMENTS.aliases.items()
            if not alias.startswith(("reference", "date"))
        },
        "accepted": "accept",
    },
)
REVIEW_HINTS = {
    "cause": "To reverse the suggestion, swap cause and effect. You may also type another concept's name.",
    "accept": "yes adds the statement, and no keeps it from being offered again. Leave empty to decide later.",
    "sign": STATEMENT_HINTS["sign"],
}

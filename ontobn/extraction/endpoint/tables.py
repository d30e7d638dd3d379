"""The queries that copy a hub. Common axioms come as rows without blank nodes, and so can be paged freely."""

from collections.abc import Iterable, Sequence

from pyoxigraph import NamedNode

from ontobn.extraction.endpoint.paging import PagedQuery, hash_number
from ontobn.extraction.patterns import ANNOTATED_AXIOM, REIFICATIONS, RESTRICTION
from ontobn.ontology.concepts import LABELS, NOT_CONCEPTS
from ontobn.ontology.terms import PREFIXES

PROLOGUE = "".join(f"PREFIX {name}: <{PREFIXES[name]}>\n" for name in ("rdf", "rdfs", "owl"))

_TYPES = (
    "owl:Class rdfs:Class owl:DeprecatedClass owl:Ontology owl:AnnotationProperty owl:ObjectProperty "
    "owl:DatatypeProperty rdf:Property"
)
# From an expression to its parts, and from one expression or property to another.
_PARTS = (
    "owl:onProperty owl:someValuesFrom owl:allValuesFrom owl:onClass owl:intersectionOf owl:unionOf "
    "owl:disjointUnionOf owl:complementOf owl:inverseOf rdf:first rdf:rest"
)
_RELATIONS = "rdfs:subClassOf owl:equivalentClass rdfs:subPropertyOf owl:equivalentProperty"
_VALUES = "owl:minQualifiedCardinality owl:qualifiedCardinality owl:deprecated owl:versionIRI"

_PART = f"({_PARTS.replace(' ', '|')})"
_KINDS = "owl:onProperty|owl:intersectionOf|owl:unionOf|owl:complementOf|owl:inverseOf"
_LABELS = ", ".join(f"<{iri}>" for iri in sorted(LABELS))
_REIFYING = (
    "rdf:subject, rdf:predicate, rdf:object, owl:annotatedSource, owl:annotatedProperty, owl:annotatedTarget"
)
_TRIPLE = ("s", "p", "o")
_OF_CONCEPT = f"isIRI(?class) && ?class NOT IN ({', '.join(f'<{iri}>' for iri in sorted(NOT_CONCEPTS))})"
_IS_PLAIN = f"FILTER ({_OF_CONCEPT} && isIRI(?property) && isIRI(?filler))"
_PLAIN = f"""
    VALUES ?relation {{ rdfs:subClassOf owl:equivalentClass }}
    ?class ?relation ?restriction . {RESTRICTION} FILTER isBlank(?restriction) {_IS_PLAIN}
"""
_PLAIN_ANNOTATED = f"{ANNOTATED_AXIOM} {RESTRICTION.replace('?restriction', '?expression')} {_IS_PLAIN}"


def _distinct(subject: str, columns: Sequence[str], pattern: str) -> PagedQuery:
    select = f"SELECT DISTINCT {' '.join(f'?{name}' for name in columns)} {{ {pattern} }}"
    return PagedQuery(subject, columns, select, PROLOGUE, values=["o"] if "o" in columns else [])


def listed(iris: Iterable[str], separator: str = " ") -> str:
    return separator.join(str(NamedNode(iri)) for iri in sorted(iris))


PREDICATES = _distinct("the properties", ["p"], "?s ?p ?o")
RESTRICTED = _distinct("the restricted properties", ["p"], "?s owl:onProperty ?p FILTER isIRI(?p)")
REIFIED_PREDICATES = _distinct(
    "the reified properties",
    ["p"],
    "{ ?s rdf:predicate ?p } UNION { ?s owl:annotatedProperty ?p } FILTER isIRI(?p)",
)
GRAPHS = _distinct("the names of graphs", ["g"], "GRAPH ?g { ?s ?p ?o } FILTER isIRI(?g)")

# These have no join, for which Virtuoso can make so bad a plan that it refuses the query as too costly.
_LINKS = f"{_PARTS} {_RELATIONS} {_VALUES}".replace(" ", ", ")
STRUCTURE = _distinct(
    "the hierarchy", _TRIPLE, f"?s ?p ?o FILTER (?p IN ({_LINKS}) && isIRI(?s) && !isBlank(?o))"
)
DECLARATIONS = _distinct(
    "the classes",
    _TRIPLE,
    f"?s a ?o FILTER (?o IN ({_TYPES.replace(' ', ', ')}) && isIRI(?s)) BIND (rdf:type AS ?p)",
)

# The copies matter where one has a lag and another has none.
_CLAIM = "?class ?relation ?property ?filler"
RESTRICTIONS = PagedQuery(
    "the restrictions",
    ("class", "relation", "property", "filler", "copies"),
    f"SELECT {_CLAIM} (COUNT(DISTINCT ?restriction) AS ?copies) {{ {_PLAIN} }} GROUP BY {_CLAIM}",
    PROLOGUE,
)


def _with_notes(subject: str, columns: Sequence[str], pattern: str) -> PagedQuery:
    """One row for each `?axiom`. Its notes are in no fixed order, so their `digest` stands for them."""
    claim = " ".join(f"?{name}" for name in columns)
    select = f"""
    SELECT {claim} (SUM({hash_number("?note")}) AS ?digest) (SUM(STRLEN(?note) + 1) AS ?size)
        (GROUP_CONCAT(?note; SEPARATOR=" ") AS ?notes)
    {{ SELECT DISTINCT ?axiom {claim} ?note {{
        {{ {pattern} }}
        ?axiom ?key ?value .
        OPTIONAL {{ ?value ?labelled ?label FILTER (isBlank(?value) && ?labelled IN ({_LABELS})) }}
        BIND (IF(?key IN (rdf:type, {_REIFYING}), "-", CONCAT(ENCODE_FOR_URI(STR(?key)),
            IF(isIRI(?value), ":iri:", IF(isBlank(?value), ":blank:", ":text:")),
            ENCODE_FOR_URI(STR(IF(isBlank(?value), COALESCE(?label, ""), ?value))))) AS ?note)
    }} }} GROUP BY ?axiom {claim}
    """
    lasting = (*columns, "digest")
    return PagedQuery(
        subject, (*lasting, "size", "notes"), select, PROLOGUE, together=lasting, checked=lasting
    )


ANNOTATED = _with_notes("the citations", ("class", "relation", "property", "filler"), _PLAIN_ANNOTATED)


def reifications(properties: Iterable[str]) -> PagedQuery:
    """What is said of the triples of some properties."""
    names = listed(properties)
    forms = (
        f"{{ VALUES ?p {{ {names} }} ?axiom <{predicate}> ?p . "
        f"OPTIONAL {{ ?axiom <{subject}> ?s }} OPTIONAL {{ ?axiom <{value}> ?o }} }}"
        for subject, predicate, value in REIFICATIONS
    )
    return _with_notes("the reified triples", _TRIPLE, " UNION ".join(forms))


# The edges `?top ?link ?root` at which the other expressions start.
_OF_NAMED = f"""
    {{ SELECT DISTINCT ?top ?link ?root {{
        {{ ?root {_KINDS}|rdf:first ?any }}
        ?top ?link ?root .
        FILTER (isIRI(?top) && isBlank(?root) && ?link NOT IN (owl:annotatedSource, owl:annotatedTarget))
    }} }}
    MINUS {{ SELECT (?class AS ?top) (?relation AS ?link) (?restriction AS ?root) {{ {_PLAIN} }} }}
"""
_OTHER_AXIOMS = f"""
    {{ ?top owl:annotatedTarget ?target . ?top owl:annotatedSource ?source .
       FILTER (isBlank(?source) || isBlank(?target) || EXISTS {{ ?target owl:onProperty ?any }}) }}
    MINUS {{ SELECT (?axiom AS ?top) {{ {_PLAIN_ANNOTATED} }} }}
"""
# General axioms, and expressions that only an unnamed individual holds, or nothing at all.
_UNOWNED = f"""
    {{ ?top {_RELATIONS.replace(" ", "|")}|owl:disjointWith|owl:members ?any FILTER isBlank(?top) }}
    UNION {{ ?top {_KINDS} ?any FILTER isBlank(?top) MINUS {{ ?holder ?holds ?top }} }}
    UNION {{ ?type {_KINDS} ?any . ?top a ?type FILTER isBlank(?top) }}
"""
# A unit is an expression with the annotated axioms on it. Its blank nodes have no lasting names, so it is
# known by its `?owner` and a `?digest` of the IRIs in it. Paths use `+`, as Oxigraph starts a `*` from
# every node in the store.
_LEAF = hash_number('IF(isIRI(?leaf), STR(?leaf), "")')
_DIGEST = f"(SUM(DISTINCT COALESCE({_LEAF}, 0)) AS ?digest)"
_EDGES = f"""
    {{ SELECT (?top AS ?owner) {_DIGEST} ?top ?link ?root {{
        {_OF_NAMED} OPTIONAL {{ ?root {_PART}+ ?leaf }}
    }} GROUP BY ?top ?link ?root }}
    UNION {{
        {{ SELECT ?owner {_DIGEST} ?top {{
            {{ {_OTHER_AXIOMS} BIND (IF(isIRI(?source), ?source, "") AS ?owner) }}
            UNION {{ {{ {_UNOWNED} }} ?top ?step ?target BIND ("" AS ?owner) }}
            OPTIONAL {{ ?target {_PART}+ ?leaf }}
        }} GROUP BY ?owner ?top }}
        ?top ?link ?root
    }}
"""
# A path cannot be told to stop at named classes, so `start` marks where the wanted triples begin.
EXPRESSIONS = _distinct(
    "the compound expressions",
    ("owner", "digest", "start", *_TRIPLE),
    f"""
    {{ {_EDGES} }}
    OPTIONAL {{ ?root {_PART}+ ?below FILTER (isBlank(?root) && isBlank(?below)) }}
    VALUES ?role {{ "edge" "root" "below" }}
    BIND (COALESCE(IF(?role = "below", ?below, ?root), ?root) AS ?node)
    OPTIONAL {{ ?node ?key ?value FILTER (?role != "edge" && isBlank(?node)) }}
    BIND (IF(?role = "edge", "yes", "no") AS ?start)
    BIND (IF(?role = "edge", ?top, ?node) AS ?s)
    BIND (IF(?role = "edge", ?link, ?key) AS ?p)
    BIND (IF(?role = "edge", ?root, ?value) AS ?o)
    FILTER (BOUND(?p) && (?p != rdf:type || isBlank(?o)))
    """,
)._replace(together=("owner", "digest"))


def descriptions(properties: Iterable[str], subjects: Iterable[str]) -> PagedQuery:
    """What some properties say of some subjects."""
    wanted = f"?p IN ({listed(properties, ', ')}) && !isBlank(?o)"
    return _distinct("the labels", _TRIPLE, f"VALUES ?s {{ {listed(subjects)} }} ?s ?p ?o FILTER ({wanted})")


def assertions(properties: Iterable[str]) -> PagedQuery:
    """Every triple of some properties. An end that is a blank node is left unbound."""
    return _distinct(
        "the plain assertions",
        _TRIPLE,
        f"""
        VALUES ?p {{ {listed(properties)} }} ?left ?p ?right .
        BIND (IF(isBlank(?left), ?unbound, ?left) AS ?s) BIND (IF(isBlank(?right), ?unbound, ?right) AS ?o)
        """,
    )


# Where blank nodes keep their names, axioms come triple by triple. Virtuoso needs that: on the paths in
# EXPRESSIONS it fails, or silently stops at a list.
UNNAMED_PARTS = _distinct(
    "the parts of axioms",
    _TRIPLE,
    f"""
    ?s ?p ?o
    FILTER (?p IN ({_LINKS}) && (isBlank(?s) || isBlank(?o)) && (?p != rdf:first || !isLiteral(?o)))
    """,
)
OTHER_HOLDERS = _distinct(
    "the other uses of expressions",
    _TRIPLE,
    f"""
    ?o ?kind ?any . ?s ?p ?o
    FILTER (?kind IN ({_KINDS.replace("|", ", ")}, rdf:first) && isBlank(?o) && ?p NOT IN ({_LINKS}))
    """,
)


def notes_on(properties: Iterable[str]) -> list[PagedQuery]:
    """The axioms and reifications about some properties, and the labels of their unnamed sources."""
    about = f"""
        ?axiom ?reifying ?property
        FILTER (?reifying IN (rdf:predicate, owl:annotatedProperty) && ?property IN ({listed(properties, ", ")}))
    """
    sources = f"{about} ?axiom ?key ?s . ?s ?p ?o FILTER (isBlank(?s) && ?p IN ({_LABELS}))"
    return [
        _distinct("the citations", _TRIPLE, about.replace("?axiom", "?s") + "?s ?p ?o"),
        _distinct("the labels of sources", _TRIPLE, sources),
    ]

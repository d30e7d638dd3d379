"""The SPARQL graph patterns that find dependencies (dissertation, sections 4.5 and 5.1)."""

from ontobn.ontology.terms import OWL, RDF

REIFICATIONS = (
    (f"{RDF}subject", f"{RDF}predicate", f"{RDF}object"),
    (f"{OWL}annotatedSource", f"{OWL}annotatedProperty", f"{OWL}annotatedTarget"),
)
"""The two ways to name a triple, so that something can be said of it."""

RESTRICTION = "?restriction owl:onProperty ?property . ?restriction owl:someValuesFrom ?filler ."

ANNOTATED_AXIOM = """
    ?axiom owl:annotatedProperty ?relation . FILTER (?relation IN (rdfs:subClassOf, owl:equivalentClass))
    ?axiom owl:annotatedSource ?class . ?axiom owl:annotatedTarget ?expression .
"""

# "At least one Y" says what "some Y" says.
COUNTED_RESTRICTION = """
    ?restriction owl:onClass ?filler . ?restriction owl:onProperty ?property .
    ?restriction owl:minQualifiedCardinality|owl:qualifiedCardinality ?count .
"""

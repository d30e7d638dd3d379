"""Extracts arcs from the Disease Ontology with an RDF library and networkx.

Usage: extract_script.py pyoxigraph|rdflib|owlready2 FILE [LABEL]...

It does less than ontobn: no roll-up, hidden causes, citations, layout or picture. With owlready2 it
only parses the file and its imports, and saves them under any name that follows.
"""

import gzip
import io
import sys
from pathlib import Path

PREFIXES = """PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX obo: <http://purl.obolibrary.org/obo/> """
OBO = "http://purl.obolibrary.org/obo/"
EFFECTS = {OBO + "doid#has_symptom", OBO + "RO_0002452"}
CAUSES = {OBO + "RO_0002451", OBO + "IDO_0000664"}


def main(library: str, file: str, *names: str) -> None:
    path = Path(file)
    imports = [path.with_name("ext.owl"), *sorted(path.with_name("imports").iterdir())]
    contents = [gzip.decompress(path.read_bytes()), *(each.read_bytes() for each in imports)]
    if library == "owlready2":
        import owlready2

        world = owlready2.World()
        for number, content in enumerate(contents):
            world.get_ontology(f"http://example.org/{number}").graph.parse(io.BytesIO(content))
        for name in names:
            world.save(name)
        return

    import networkx as nx

    if library == "pyoxigraph":
        import pyoxigraph

        store = pyoxigraph.Store()
        for content in contents:
            store.load(content, pyoxigraph.RdfFormat.RDF_XML)

        def select(query: str) -> list[list[str]]:
            return [[term.value for term in row] for row in store.query(PREFIXES + query)]
    else:
        import rdflib

        graph = rdflib.Graph()
        for content in contents:
            graph.parse(data=content, format="xml")

        def select(query: str) -> list[list[str]]:
            return [[str(term) for term in row] for row in graph.query(PREFIXES + query)]

    selected = {iri for iri, label in select("SELECT ?c ?l { ?c rdfs:label ?l }") if label in names}
    below = nx.DiGraph(select("SELECT ?up ?c { ?c rdfs:subClassOf ?up FILTER isIRI(?up) }"))
    links = nx.DiGraph()
    for owner, relation, filler in select(
        "SELECT ?c ?p ?f { ?r owl:onProperty ?p ; owl:someValuesFrom ?f . ?c rdfs:subClassOf ?r }"
    ):
        if relation in EFFECTS | CAUSES:
            for heir in {owner} | (nx.descendants(below, owner) if owner in below else set()):
                links.add_edge(*((heir, filler) if relation in EFFECTS else (filler, heir)))
    for cause in selected & set(links):
        view = nx.subgraph_view(links, filter_edge=lambda a, _, start=cause: a == start or a not in selected)
        print(*((cause, effect) for effect in nx.descendants(view, cause) & selected), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])

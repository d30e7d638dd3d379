"""From an ontology to its dependency graph, by SPARQL; and the cache of the result."""

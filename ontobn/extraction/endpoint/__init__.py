"""A hub at a SPARQL endpoint: `mirror` copies the triples that matter, `query` runs a user's own query."""

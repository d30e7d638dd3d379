"""From the prose of Disease Ontology definitions to axioms (dissertation, sections 4.6, 6.5 and 6.6)."""

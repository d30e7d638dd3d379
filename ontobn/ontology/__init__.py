"""OWL through owlready2: syntaxes, imports, concepts and the vocabulary of properties."""

"""A script that turns a document on standard input into N-Quads on standard output.

The parsers used here recurse, and print their panics and warnings, so they get a process of their
own. It imports nothing from ontobn, to start quickly.
"""

import re
import sys
from typing import Any


def _from_owl(text: str, form: Any) -> bytes:
    import pyhornedowl

    ontology: Any = pyhornedowl.open_ontology_from_string(text, form)
    if "EquivalentClasses" in text:
        _pair_equivalents(ontology)
    triples: str = ontology.save_to_string("nt")
    if "_:_:" in triples:  # An anonymous individual is written with its prefix twice.
        triples = re.sub(r"(?m)^_:_:", "_:given", triples)
        triples = re.sub(r"(?m)^(\S+ \S+ )_:_:", r"\1_:given", triples)
    return triples.encode()


def _pair_equivalents(ontology: Any) -> None:
    """Tie each named class of an n-ary axiom to each expression: only the first member is tied to all."""
    from pyhornedowl.model import Class, EquivalentClasses

    for axiom in ontology.get_axioms():
        if isinstance(axiom.component, EquivalentClasses):
            first, *others = axiom.component.first
            named = [member for member in others if isinstance(member, Class)]
            pairs = [[one, other] for one in named for other in others if not isinstance(other, Class)]
            if not isinstance(first, Class):
                pairs += [[named[0], other] for other in named[1:]]
            for pair in pairs:
                ontology.add_component(EquivalentClasses(pair), axiom.ann)


def _from_json(data: bytes, base: str) -> bytes:
    from pyoxigraph import RdfFormat, parse, serialize

    quads = parse(data, RdfFormat.JSON_LD, base_iri=base, lenient=True)
    return serialize(quads, format=RdfFormat.N_QUADS) or b""


def _main(form: str, base: str) -> None:
    data = sys.stdin.buffer.read()
    try:
        sys.stdout.buffer.write(
            _from_json(data, base) if form == "jsonld" else _from_owl(data.decode(), form)
        )
    except (ValueError, SyntaxError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main(*sys.argv[1:])

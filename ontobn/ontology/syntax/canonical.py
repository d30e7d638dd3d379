"""Triples in a fixed order, with blank nodes named for their place and content.

The same ontology then gives the same bytes, and a small change gives a small diff.
"""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

from ontobn.graphs import components
from ontobn.ontology.expressions import grouped
from ontobn.ontology.syntax.triples import ONTOLOGY, SOURCE, TYPE, Pair, Triple, Triples, is_blank

_EMPTY_DIGEST = blake2b(digest_size=12)


class BlankLabels:
    """Gives each blank node of one document a label of its own."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, place: str, content: str) -> str:
        name = "_:b" + content_digest(place + content)[1:13]
        while name in self._taken:
            name = "_:b" + content_digest(name)[1:13]
        self._taken.add(name)
        return name


def canonical(triples: Triples, supply: BlankLabels | None = None) -> Iterator[Triple]:
    """The header first; then each named subject, followed by its expressions and its axioms' annotations."""
    content = contents(triples)
    held = {target for blank in triples.by_subject.values() for _, target in blank if target[0] == "_"}
    roots = sorted((blank for blank in content if blank not in held), key=content.__getitem__)
    notes = grouped((next(iter(triples.objects(root, SOURCE)), ""), root) for root in roots)
    named = sorted(
        (subject for subject in triples.by_subject if not is_blank(subject)),
        key=lambda subject: ((TYPE, ONTOLOGY) not in triples.by_subject[subject], subject),
    )
    starts = [start for subject in named for start in (subject, *notes.get(subject, ()))]
    labels: dict[str, str] = {}
    new_label = (supply or BlankLabels()).new

    def label(blank: str, place: str) -> str:
        labels[blank] = new_label(place, content[blank])
        return labels[blank]

    # What no named subject or root leads to is a circle of blank nodes.
    for start in (*starts, *roots, *content):
        if start in labels:
            continue
        pending = [(start, label(start, "") if is_blank(start) else start)]
        for subject, name in pending:
            pairs = [(p != TYPE, p, content.get(o, o), o) for p, o in triples.pairs(subject)]
            pairs.sort(key=lambda row: row[:3])
            for _, predicate, _, target in pairs:
                if target[0] == "_" and target not in labels:
                    pending.append((target, label(target, name + predicate)))
                yield name, predicate, labels.get(target, target)


def facts(triples: Triples) -> dict[Triple, Triple]:
    """What some triples say, whatever their blank nodes are called or shared by; each with where it is said.

    A blank node that nothing holds, such as an axiom's annotations, is a fact with no subject or predicate.
    """
    content = contents(triples)
    held = {target for _, _, target in triples if target[0] == "_"}
    said = {(s, p, content.get(o, o)): (s, p, o) for s, p, o in triples if not is_blank(s)}
    said.update({("", "", content[blank]): ("", "", blank) for blank in content if blank not in held})
    return said


def contents(triples: Triples) -> dict[str, str]:
    """A digest of all that lies within each blank node."""
    blanks = [term for subject, _, target in triples for term in (subject, target) if term[0] == "_"]
    content: dict[str, str] = {}
    for group in components(blanks, lambda blank: [o for _, o in triples.pairs(blank) if o[0] == "_"]):
        texts = [
            content_text((p, content.get(o, "") if o[0] == "_" else o) for p, o in triples.pairs(blank))
            for blank in group
        ]
        content.update(zip(group, map(content_digest, texts), strict=True))
    return content


def content_text(pairs: Iterable[Pair]) -> str:
    return "\n".join(sorted(map("".join, pairs)))


def content_digest(text: str) -> str:
    digest = _EMPTY_DIGEST.copy()  # Quicker than a new one.
    digest.update(text.encode())
    return "_" + digest.hexdigest()

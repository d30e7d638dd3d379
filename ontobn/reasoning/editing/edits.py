"""An ontology that is being edited, and what an edit did to its hub."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyoxigraph import DefaultGraph, Quad

from ontobn.errors import FileError, OntobnError
from ontobn.extraction.construct import Construction
from ontobn.extraction.files import construction_of
from ontobn.extraction.graph import DependencyGraph, statement_order
from ontobn.files import unpacked
from ontobn.ontology.editing.excerpts import Excerpt
from ontobn.ontology.editing.imported import ImportedTriples
from ontobn.ontology.records import Concept, Statement, lacking
from ontobn.ontology.store import Resource
from ontobn.ontology.syntax.blocks import Blocks
from ontobn.ontology.syntax.documents import Document
from ontobn.ontology.syntax.triples import Triple, Triples, node
from ontobn.ontology.vocabulary import Meaning
from ontobn.reasoning.editing.outcomes import agrees, patched_graph
from ontobn.reasoning.review.suggestions import Outcome
from ontobn.runtime import collector_paused


class EditedOntology:
    """The `graph` of some documents as they stand, and the `triples` of the first, which an edit changes."""

    def __init__(self, documents: Sequence[Document], path: Path, graph: DependencyGraph) -> None:
        self.path, self.graph = path, graph
        self.root, *self.imports = documents
        self.prefixes = graph.prefixes

    @cached_property
    def original(self) -> Triples:
        if not all(isinstance(quad.graph_name, DefaultGraph) for quad in self.root.triples):
            raise FileError(
                self.path, "holds named graphs, which an edit would merge. Save it as one graph first."
            )
        return Triples.of(self.root.triples)

    @cached_property
    def triples(self) -> Triples:
        return self.original.copy()

    @cached_property
    def imported(self) -> dict[str, ImportedTriples]:
        """Each import's, by its name. Of a terminology, it is only the outline."""
        return {
            one.name: ImportedTriples((one.outline if self._is_indexed(one) else one).columns)
            for one in self.imports
        }

    def import_describing(self, iri: str) -> str | None:
        """The name of one that says something of it."""
        for one in self.imports:
            index = one.terminology if self._is_indexed(one) else None
            if self.imported[one.name].describes(iri) or (index and index.descriptions(iri)):
                return one.name
        return None

    def import_using(self, iri: str) -> str | None:
        using = (name for name, triples in self.imported.items() if triples.uses(iri))
        indexed = ((one.name, one.terminology) for one in self.imports if self._is_indexed(one))
        naming = (name for name, index in indexed if index and iri in index.summary.mentioned)
        return self.import_describing(iri) or next(using, None) or next(naming, None)

    @cached_property
    def meanings(self) -> Mapping[Resource, Meaning]:
        """Of the dependency properties in use."""
        schemas = (
            one if self._is_indexed(one) else self.imported[one.name].schema.quads() for one in self.imports
        )
        return construction_of([self.root.triples, *schemas], self.prefixes).meanings

    @property
    def header(self) -> Document:
        """A document that has the same `names` and `imports` as the first."""
        return self.root

    def focus(self, iris: Iterable[str]) -> None:
        """Have every use of some classes among the `triples`. An edit asks this before it looks for any."""

    def own_classes(self) -> list[str]:
        """The concepts and deprecated classes that the first document says something of."""
        iris = (term[1:-1] for term in self._subjects() if term.startswith("<"))
        return [iri for iri in iris if iri in self.graph.concepts or iri in self.graph.deprecated]

    def named(self) -> set[str]:
        """The IRIs in the triples, before and after the edit."""
        return self.original.iris() | self.triples.iris()

    def outcome(self) -> DependencyGraph:
        """The graph that the changed triples give."""
        return self._constructed(self.triples.quads()).graph

    def obsolete_statements(self) -> list[Statement]:
        """What the `triples` as they stand, and the imports, would state but for a deprecated end."""
        return self._constructed(self.triples.quads()).obsolete

    def revert(self) -> None:
        self.triples.by_subject = self.original.copy().by_subject

    def _subjects(self) -> Iterable[str]:
        return self.original.by_subject

    def _constructed(self, *own: Iterable[Quad]) -> Construction:
        return construction_of([*own, *self.imports], self.prefixes)

    def _is_indexed(self, document: Document) -> bool:
        return any(one.digest == document.digest for one in self.graph.terminologies)


class EditedExcerpt(EditedOntology):
    """The same for a document in our own layout, of which the `triples` are only an excerpt."""

    def __init__(
        self, documents: Sequence[Document], path: Path, graph: DependencyGraph, blocks: Blocks
    ) -> None:
        super().__init__(documents, path, graph)
        self.excerpt = Excerpt(blocks, path)
        self.original, self.triples = self.excerpt.original, self.excerpt.triples
        self._before: tuple[int, Construction] | None = None

    @cached_property
    def meanings(self) -> Mapping[Resource, Meaning]:
        if self._is_mostly_own and agrees(
            self.graph, (before := self._construction_before()).graph, self._focus()
        ):
            return before.meanings
        return super().meanings

    @property
    def header(self) -> Document:
        return Document(self.root.name, None, self.excerpt.header())

    def focus(self, iris: Iterable[str]) -> None:
        self.excerpt.focus(map(node, iris))

    def outcome(self) -> DependencyGraph:
        self.excerpt.focus_on_changes()
        if self._is_mostly_own and not self.graph.terminologies:
            before, after = self._construction_before(), self._constructed(self.triples.quads())
            if graph := patched_graph(self.graph, before, after, focus=self._focus(), named=self.named()):
                return graph
        return self._constructed(self.triples.quads(), self.excerpt.rest()).graph

    def _subjects(self) -> Iterable[str]:
        return self.excerpt.blocks.subjects

    @cached_property
    def _is_mostly_own(self) -> bool:
        """Otherwise the excerpt spares nothing, since each graph of it takes in the imports."""
        return self.root.size > sum(one.size for one in self.imports if not self._is_indexed(one))

    def _focus(self) -> set[str]:
        return {term[1:-1] for term in self.excerpt.in_focus}

    def _construction_before(self) -> Construction:
        if not self._before or self._before[0] != len(self.excerpt):
            self._before = len(self.excerpt), self._constructed(self.original.quads())
        return self._before[1]


def edited_ontology(
    documents: Sequence[Document], path: Path, graph: DependencyGraph, *, whole: bool, is_ours: bool = False
) -> EditedOntology:
    """An excerpt will do unless the `whole` is needed. A document that `is_ours` is known to be in our layout."""
    blocks = None if whole else Blocks.of(unpacked(documents[0].stored, path), checked=is_ours)
    return EditedExcerpt(documents, path, graph, blocks) if blocks else EditedOntology(documents, path, graph)


@dataclass(frozen=True)
class Edit:
    """A hub `before` and `after` an edit. It is false if they mean the same.

    Only the concepts that are `named` can differ.
    What was to be added may be `already_there`, and a removed link `still_inherited` from other statements.
    `other_axioms` went with a concept. `uncited` pairs each statement that lost a citation with what it is now.
    `cited` does the same for those that gained a year or a reference.
    The `obsolete` classes and statements were removed too, though they were no part of the hub before.
    `outcomes` has the rows of a review, by what became of them.
    """

    before: DependencyGraph
    after: DependencyGraph
    named: Collection[str] = ()
    already_there: Statement | Concept | None = None
    still_inherited: Sequence[Statement] = ()
    other_axioms: Sequence[Triple] = ()
    uncited: Sequence[tuple[Statement, Statement]] = ()
    cited: Sequence[tuple[Statement, Statement]] = ()
    obsolete_classes: Sequence[Concept] = ()
    obsolete_statements: Sequence[Statement] = ()
    outcomes: Mapping[Outcome, Sequence[int]] | None = None

    @cached_property
    def added(self) -> tuple[Statement, ...]:
        return tuple(sorted(self._statements[1], key=statement_order))

    @cached_property
    def removed(self) -> tuple[Statement, ...]:
        return tuple(sorted(self._statements[0], key=statement_order))

    @cached_property
    def added_concepts(self) -> tuple[Concept, ...]:
        return tuple(new for old, new in self._concepts if new and not old)

    @cached_property
    def removed_concepts(self) -> tuple[Concept, ...]:
        return tuple(old for old, new in self._concepts if old and not new)

    @cached_property
    def changed_concepts(self) -> tuple[Concept, ...]:
        return tuple(new for old, new in self._concepts if old and new)

    def __bool__(self) -> bool:
        return any((*self._statements, self._concepts))

    @cached_property
    def _statements(self) -> tuple[list[Statement], list[Statement]]:
        old, new = self.before.statements, self.after.statements
        return [*lacking(old, new), *self.obsolete_statements], lacking(new, old)

    @cached_property
    def _concepts(self) -> list[tuple[Concept | None, Concept | None]]:
        pairs = ((self.before.concepts.get(iri), self.after.concepts.get(iri)) for iri in sorted(self.named))
        return [
            *((one, None) for one in self.obsolete_classes),
            *((old, new) for old, new in pairs if old != new),
        ]


@contextmanager
def guarded_edit(path: Path) -> Iterator[None]:
    """Within it, what an ontology or a text can do to an edit is an `OntobnError`."""
    with collector_paused():
        try:
            yield
        except RecursionError:
            raise FileError(
                path, "has a class expression that is circular or nested too deeply to edit."
            ) from None
        except UnicodeEncodeError as error:
            raise OntobnError(f"{error.object!r} is not valid text. Type it again in UTF-8.") from None

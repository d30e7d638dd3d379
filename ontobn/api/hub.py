"""A loaded hub, and all that can be asked of it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ontobn.api.skeleton import Paths, Skeleton
from ontobn.errors import OntobnError
from ontobn.extraction.graph import DependencyGraph
from ontobn.ontology.names import Match, Names
from ontobn.ontology.records import Concept
from ontobn.reasoning import browse, empty
from ontobn.reasoning.flow import Flow
from ontobn.reasoning.paths import between
from ontobn.reasoning.prune import prune
from ontobn.reasoning.recipe import HiddenCauses, Recipe
from ontobn.runtime import collector_paused, progress

if TYPE_CHECKING:
    import rdflib

Named = str | Concept
Selection = Named | Iterable[Named]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Hub(DependencyGraph):
    """An ontology's concepts, hierarchy and statements. `ontobn.load` makes one.

    Wherever a concept is asked for, give its IRI, CURIE, local name, label, exact synonym or
    cross-reference, or the `Concept` itself.
    """

    skipped_imports: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> Concept:
        return self.names.resolve([name])[0]

    def __contains__(self, name: str) -> bool:
        return bool(self.names.candidates(name))

    def extract(
        self,
        select: Selection = (),
        *,
        leaves_of: Selection = (),
        all: bool = False,
        exclude: Selection = (),
        min_level: int | None = None,
        until: int | None = None,
        hidden_causes: HiddenCauses = "report",
        keep_unconnected: bool = False,
        break_cycles: bool = False,
        static: bool = False,
    ) -> Skeleton:
        """Prune the hub to some concepts, by the rules in docs/pruning.md.

        >>> import ontobn
        >>> hub = ontobn.load("example:radonc")
        >>> (arc,) = hub.extract(["T Stage", "Disease Free Survival"], until=2015).arcs
        >>> arc.cause, arc.effect, arc.level, len(arc.support)
        ('T_Stage', 'Disease_Free_Survival', 1, 4)
        """
        empty.require_statements(self._flow)
        chosen, tops, unwanted = self._iris(select, leaves_of, exclude)
        recipe = Recipe(
            select=chosen,
            leaves_of=tops,
            all=all,
            exclude=unwanted,
            min_level=min_level,
            until=until,
            hidden_causes=hidden_causes,
            keep_unconnected=keep_unconnected,
            break_cycles=break_cycles,
            static=static,
        )
        progress.info("Pruning")
        structure = prune(self._flow, recipe)
        if not structure.nodes:
            raise empty.why_no_network(self._flow, recipe)
        return Skeleton.of(structure)

    def paths(
        self,
        first: Named,
        second: Named,
        *,
        selected: Selection = (),
        min_level: int | None = None,
        until: int | None = None,
    ) -> Paths:
        """All that lies between two concepts, in either order. Those outside `selected` are marked."""
        flow = self._timeless_flow
        empty.require_statements(flow)
        ends, marked = self._iris([first, second], selected)
        if len(ends) < 2:
            raise OntobnError(f"Both names mean {self.concepts[ends[0]].label}. Give two different concepts.")
        recipe = Recipe(select=ends, min_level=min_level, until=until)
        found = between(flow, recipe, selected=marked)
        if not found.arcs:
            raise empty.why_no_paths(flow, recipe)
        return Paths.of(found)

    def search(self, text: str) -> list[Match]:
        """The concepts with a name that holds all the words of a text, the best first."""
        return self.names.search(text)

    def show(self, name: Named) -> browse.Profile:
        """A concept with its parents, children, causes and effects."""
        return browse.profile(self, self._concept(name))

    def tree(self, name: Named | None = None, *, depth: int | None = None) -> list[browse.Branch]:
        """The hierarchy, or the part beneath a concept, line by line."""
        return list(browse.tree(self, None if name is None else self._concept(name), depth=depth))

    def to_rdflib(self) -> rdflib.Graph:
        """The dependency graph as RDF, with levels, citations and years."""
        from ontobn.extraction.rdf import to_rdflib

        return to_rdflib(self)

    @cached_property
    def names(self) -> Names:
        return Names(self.concepts, prefixes=self.prefixes, deprecated=self.deprecated)

    @cached_property
    def _flow(self) -> Flow:
        with collector_paused():
            return Flow(self)

    @cached_property
    def _timeless_flow(self) -> Flow:
        return Flow(self, timeless=True) if self._flow.lagged else self._flow

    def _concept(self, name: Named) -> Concept:
        return self[name if isinstance(name, str) else name.iri]

    def _iris(self, *selections: Selection) -> list[tuple[str, ...]]:
        """Each selection as sorted IRIs. All are resolved at once, so one error names every fault."""
        groups = [[each] if isinstance(each, Named) else list(each) for each in selections]
        names = [name if isinstance(name, str) else name.iri for group in groups for name in group]
        found = iter(self.names.resolve(names))
        return [tuple(sorted({next(found).iri for _ in group})) for group in groups]

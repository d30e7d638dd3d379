"""Which concept each name or identifier in a hub's sheets means."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import repeat
from urllib.parse import quote

from ontobn.ontology.concepts import best_label
from ontobn.ontology.editing.authoring import iri_for
from ontobn.ontology.expressions import grouped
from ontobn.ontology.listing import split_values
from ontobn.ontology.lookalikes import lookalikes
from ontobn.ontology.names import folded, is_short
from ontobn.ontology.records import Concept
from ontobn.ontology.rejections import with_causes_renamed
from ontobn.translators.tables.rows import RowFault, Rows
from ontobn.translators.tables.sheets import slips
from ontobn.translators.tables.sheets.hub_cells import Sheet, conversion_fault, ordered, places_of
from ontobn.translators.tables.sheets.hub_columns import CONCEPTS
from ontobn.translators.tables.sheets.hub_concepts import ANY_IRI, concepts_in
from ontobn.translators.tables.sheets.spellings import IRI


class Register:
    """The concepts of the sheets. A name that no concept has yet makes a new one."""

    def __init__(self, rows: Rows, base: str) -> None:
        """The `rows` are those of the sheet of concepts."""
        self._base = base
        self._sheet = Sheet(rows, CONCEPTS)
        self._folded = cache(folded)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._first_row: dict[str, int] = {}
        self._resolved: dict[str, str] = {}
        self._concepts_of_rows = concepts = concepts_in(self._sheet, base)
        self._declared = {concept.iri: concept for concept in reversed(concepts)}
        self._by_name = self._index_of_names()
        self._short = defaultdict(dict, self._index_of_short_names())
        """The spellings of each short name, with the concepts that are declared under each."""
        self._suspects = self._suspect_rows()
        doubtful = {concepts[place].label for place in self._suspects}.union(
            *self._short.values(), self._declared
        )
        self._labelled = {
            one.label: one.iri
            for one in concepts
            if one.label not in doubtful and len(self._by_name.get(self._folded(one.label), ())) == 1
        }
        """The names that need no closer look, as most do not."""
        self._parents = self._read_parents()
        self.classes = {parent for parents in self._parents.values() for parent in parents}

    def _index_of_names(self) -> dict[str, list[str]]:
        declared = list(reversed(self._declared.values()))
        labels = grouped((self._folded(one.label), one.iri) for one in declared)
        others = grouped(
            (key, one.iri)
            for one in declared
            if one.other_labels or one.synonyms
            for key in set(map(folded, (*one.other_labels, *one.synonyms)))
        )
        labels.pop("", None)
        return others | labels

    def _index_of_short_names(self) -> dict[str, dict[str, list[str]]]:
        declared = list(reversed(self._declared.values()))
        others = grouped(
            (name, one.iri) for one in declared for name in one.other_labels + one.synonyms if is_short(name)
        )
        labels = grouped((one.label, one.iri) for one in declared if is_short(one.label))
        index: dict[str, dict[str, list[str]]] = {}
        for name, iris in (others | labels).items():
            index.setdefault(self._folded(name), {})[name] = list(dict.fromkeys(iris))
        return index

    def _suspect_rows(self) -> list[int]:
        """The places of those with a name such as Total."""
        texts = self._sheet.texts("concept")
        odd = {"", *filter(slips.NO_CONCEPT.fullmatch, texts)}
        return [place for place in places_of(texts, odd) if place not in self._sheet.as_is]

    def _read_parents(self) -> dict[str, tuple[str, ...]]:
        sheet, names_in = self._sheet, cache(self._parent_names)
        places, names = [], []
        for place, cell in enumerate(sheet.rows.column("parents")):
            for name in names_in(cell):
                if not (self.is_declared(name) or place in sheet.as_is):
                    if slips.is_blank_name(name):
                        continue
                    if fault := conversion_fault(name, "parent"):
                        sheet.fail(place, fault)
                places.append(place)
                names.append(name)
        parents = defaultdict(list)
        for place, parent in zip(places, self.iris_of(names, places, sheet, "parent"), strict=True):
            concept = self._concepts_of_rows[place]
            if parent == concept.iri:
                sheet.fail(place, f"'{concept.label}' is its own parent.")
            parents[concept.iri].append(parent)
        return {iri: ordered(above) for iri, above in parents.items()}

    def _parent_names(self, cell: str) -> list[str]:
        """Commas part them only if each part is a declared name, and the whole is none."""
        if cell and self.is_declared(cell) and not re.search(r"[;|\\\n]", cell):
            return [cell]
        names = split_values(cell)
        if len(names) == 1 and not self.is_declared(names[0]):
            parts = [part.strip() for part in names[0].split(",")]
            return parts if all(map(self.is_declared, parts)) else names
        return names

    def iris_of(self, names: Sequence[str], places: Sequence[int], sheet: Sheet, role: str) -> list[str]:
        """The IRI of each name, which stands in the row at its place. It is empty where that row fails."""
        iris = list(map(self._labelled.get, names, repeat("")))
        if all(iris):
            return iris
        first = dict(zip(reversed(names), reversed(places), strict=True))
        faults = {}
        for name, uses in Counter(names).items():
            if name not in self._resolved and (fault := self._resolve(name, role, sheet, first[name])):
                faults[name] = fault
            elif (iri := self._resolved[name]) not in self._declared:
                self._spellings[iri][" ".join(name.split())] += uses
                number = sheet.rows.numbers[first[name]]
                self._first_row[iri] = min(number, self._first_row.get(iri, number))
        for at in places_of(names, faults):
            sheet.fail(places[at], faults[names[at]])
        return list(map(self._resolved.get, names, repeat("")))

    def _resolve(self, name: str, role: str, sheet: Sheet, place: int) -> str | None:
        """Note a name's IRI, or tell why it has none."""
        known = [name] if name in self._declared else self._called(name, sheet, place)
        if len(known) > 1:
            return f"the {role} '{name}' may be {' or '.join(known)}. Give the IRI instead."
        if not self._folded(name):
            return f"the {role} is missing."
        self._resolved[name] = (
            known[0] if known else name if IRI.fullmatch(name) else iri_for(name, self._base)
        )
        return None

    def _called(self, name: str, sheet: Sheet, place: int) -> list[str]:
        """The declared concepts that a name fits. A short one in capitals is never guessed to be one without."""
        key = self._folded(name)
        if (key in self._short or key not in self._by_name) and is_short(name):
            spellings = self._short[key]
            if exact := spellings.setdefault(name, []):
                return exact
            if other := next((one for one in spellings if one.isupper() != name.isupper()), None):
                sheet.fail(
                    place,
                    f"'{name}' and '{other}' may be one concept or two. If one, spell them alike, or make one a "
                    "synonym of the other in the sheet of concepts. If two, give each a row there.",
                )
        return self._by_name.get(key, [])

    def identify(self, names: Mapping[str, Sequence[str]], given: Mapping[str, str]) -> dict[str, str]:
        """The IRI for each identifier, given with its names. Two are never one concept for sharing a name.

        A declared concept takes an identifier that it lists, or else one whose name it alone has. A new one
        has the IRI that is `given`, if any.
        """
        listing = grouped((code, iri) for iri, one in self._declared.items() for code in (iri, *one.xrefs))
        keys = {code: self._folded(next(iter(known), code)) for code, known in names.items()}
        sharers = Counter(keys.values())
        iris: dict[str, str] = {}
        listed = {code: listing.get(code) or listing.get(given.get(code, code), []) for code in names}
        taken = {iri for found in listed.values() for iri in found}
        for code, known in names.items():
            named = self._by_name.get(keys[code], []) if sharers[keys[code]] == 1 else []
            fitting = listed[code] or [iri for iri in named if iri not in taken]
            new = given.get(code) or self._base + quote(code, safe=":")
            iri = iris[code] = fitting[0] if len(fitting) == 1 else new
            taken.add(iri)
            concept = self._declared.get(iri) or Concept(iri, next(iter(known), code))
            self._declared[iri] = concept._replace(
                other_labels=ordered({*concept.other_labels, *known} - {concept.label}),
                xrefs=ordered({*concept.xrefs, code, given.get(code, "")} - {iri}),
            )
        return iris

    def is_declared(self, name: str) -> bool:
        return name in self._labelled or self._folded(name) in self._by_name

    def declared(self, names: Sequence[str], sheet: Sheet, role: str) -> list[Concept | None]:
        """For the name in each row, its concept if that has a row in the sheet of concepts."""
        places = places_of(names, {name for name in set(names) if self.is_declared(name)})
        iris = dict(zip(places, self.iris_of([names[at] for at in places], places, sheet, role), strict=True))
        return [self._whole(iris[at]) if iris.get(at) else None for at in range(len(names))]

    def _whole(self, iri: str) -> Concept:
        concept = self._declared[iri]
        if concept.rejected:
            concept = concept._replace(rejected=with_causes_renamed(concept.rejected, self._rejected_cause))
        return (
            Concept(iri, concept.label, self._parents[iri], *concept[3:]) if iri in self._parents else concept
        )

    def _rejected_cause(self, name: str) -> str:
        """To be rejected does not make a name a concept."""
        key = self._folded(name)
        known = self._short.get(key, {}).get(name) or self._by_name.get(key)
        if name in self._declared or (not known and ANY_IRI.fullmatch(name)):
            return name
        return known[0] if known else iri_for(name, self._base)

    def concepts(self) -> dict[str, Concept]:
        return {
            iri: self._whole(iri) if iri in self._declared else Concept(iri, self._label(iri))
            for iri in sorted([*(self._spellings.keys() - self._declared.keys()), *self._declared])
        }

    @property
    def faults(self) -> list[RowFault]:
        """Those of the sheet of concepts."""
        return self._sheet.faults

    def stray_rows(self) -> list[RowFault]:
        """A concept that is called Total is believed only if another row names it."""
        named = set(self._resolved.values())
        way_out = "Delete the row, or say yes in a column take_as_is."
        return [
            RowFault(self._sheet.rows.numbers[place], f"'{concept.label}' looks like no concept. {way_out}")
            for place in self._suspects
            if (concept := self._concepts_of_rows[place]).iri not in named
        ]

    def doubts(self) -> list[str]:
        """Two rows of the concept sheet are taken to be meant as two concepts."""
        rows = {self._label(iri): self._first_row[iri] for iri in self._spellings}
        pairs = lookalikes([*rows, *(concept.label for concept in self._declared.values())]) if rows else []
        return [
            " and ".join(f"'{name}'" + (f" (row {rows[name]})" if name in rows else "") for name in pair)
            + " may be one concept, misspelt. If they are two, list both in the sheet of concepts."
            for pair in pairs
            if not rows.keys().isdisjoint(pair)
        ]

    def namesakes(self) -> list[Concept]:
        """The concepts that a name made, though one with an identifier is called so too."""
        names = {folded(name) for one in self._declared.values() for name in (one.label, *one.other_labels)}
        made = (Concept(iri, self._label(iri)) for iri in self._spellings.keys() - self._declared.keys())
        return [one for one in made if folded(one.label) in names]

    def _label(self, iri: str) -> str:
        """The commonest spelling; of equals, one with spaces and mixed case."""
        spellings = self._spellings[iri]
        best = min(
            spellings, key=lambda name: (-spellings[name], "_" in name, name.isupper(), name.islower(), name)
        )
        return best_label(iri, {}) if best == iri else best

"""The causal relations of the Disease Ontology and the Relations Ontology, by IRI.

"cause" means that the class with the axiom is the cause, and "effect" that it is the effect.
"""

from ontobn.ontology.records import End, Sign
from ontobn.ontology.terms import OBO


def _ro(numbers: str) -> tuple[str, ...]:
    return tuple(f"{OBO}RO_{int(number):07}" for number in numbers.split())


PROSE_RELATIONS: dict[str, tuple[End, tuple[str, ...]]] = {
    "has_symptom": ("cause", (f"{OBO}RO_0002452", f"{OBO}doid#has_symptom")),
    "results_in": ("cause", (f"{OBO}doid#results_in",)),
    "results_in_formation_of": ("cause", (f"{OBO}doid#results_in_formation_of",)),
    "transmitted_by": ("effect", (f"{OBO}RO_0002451", f"{OBO}doid#transmitted_by")),
    "caused_by": ("effect", (f"{OBO}doid#caused_by",)),
    "has_material_basis_in": ("effect", (f"{OBO}IDO_0000664", f"{OBO}doid#has_material_basis_in")),
}
"""The relations that definitions use, with each IRI that a release has given them, newest first."""

NEWER_DISEASE_RELATIONS: dict[End, tuple[str, ...]] = {
    # has phenotype, has feature; is a susceptibility factor for, is an allergic trigger for
    "cause": _ro("2200 4029 4015 1020"),
    # has basis in and its sub-properties, susceptibility factor, allergic trigger, driver;
    # phenotype of, symptom of
    "effect": _ro("4019 4020 4021 4022 4030 14001 4005 1022 7001 2201 17007"),
}
"""With their inverses, since a fact is as strong whichever way round it is stated."""

# The directed relations beneath "causally related to". Sub-properties are listed too, since few
# ontologies import the hierarchy.
CAUSAL_BRANCH: dict[End, tuple[str, ...]] = {
    "cause": _ro(
        # upstream of, regulates
        "2010 2211 2212 2213 2304 2305 2407 2409 2411 2412 2413 2414 2418 2578 2629 2630 4046 4047 "
        "12009 12010 12011 12012 12013 12014 19000 19001 19002 "
        # influences, determines, regulates the activity or quantity of
        "2448 2449 2450 2508 2566 3002 3003 11002 11003 11004 11007 11008 11009 11010 11013 11014 11015 "
        "11016 11021 11022 11023 11024 18027 18028 18029 "
        # acts upstream of, capable of regulating, treats
        "2263 2264 2428 2429 2430 2596 2597 2598 2599 2600 2606 4032 4033 4034 4035 12004 12005 12006 "
        # causes or contributes to a condition, is the basis for, disease causes
        "1021 3302 3303 3304 3305 3306 3307 3309 4010 4011 4012 4013 4014 4016 4018 4024 4025 19501"
    ),
    "effect": _ro(
        # downstream of, regulated by, influenced by, determined by
        "2013 2014 2015 2016 2022 2023 2024 2334 2335 2336 2404 2405 2427 2507 2559 12000 12001 12002 "
        # has a basis, trigger or stimulus; treated, ameliorated or exacerbated by
        "1023 2241 2302 2309 3310 3311 4000 4001 4002 4003 4004 4006 4017 4028 9501"
    ),
}

# Those that by their definitions raise or lower the effect, with their sub-properties and inverses.
SIGNED: dict[Sign, tuple[str, ...]] = {
    "+": _ro(
        # upstream with a positive effect, provides input for, positively regulates
        "2015 2016 2024 2213 2304 2336 2407 2413 2414 2629 4047 12009 12013 19001 "
        # raises the activity or quantity of
        "2450 3003 11008 11009 11013 11015 11024 18027 "
        # acts upstream with a positive effect, activates, exacerbates
        "2429 2598 2600 3309 3311 4032 4034 12001 12005"
    ),
    "-": _ro(
        # upstream with a negative effect, removes input for, negatively regulates
        "2014 2023 2212 2305 2335 2409 2630 4046 12010 12014 19002 "
        # lowers the activity or quantity of
        "2449 3002 11007 11010 11014 11016 11023 18028 18029 "
        # acts upstream with a negative effect, inhibits, treats, ameliorates
        "2302 2430 2597 2599 2606 3307 3310 4033 4035 12002 12006"
    ),
}

INHERITANCE_PATTERNS = f"{OBO}GENO_"
"""A disease is said to have its basis in these, but they are no causes."""

UPPER_CATEGORIES = f"{OBO}BFO_"
"""Such as `process`. An axiom that has one as its filler, and is on no class, only defines a relation."""

NOT_CAUSAL = _ro("2012 2331 2431 2502")
"""`occurrent part of`, `involved in` and `involved in or involved in regulation of` lie beneath causal relations,
but tell of parts and functions. `depends on` means "cannot exist without", as a role depends on its bearer."""

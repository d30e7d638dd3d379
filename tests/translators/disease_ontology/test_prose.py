"""Reading definitions. The diseases and definitions here are made up."""

import pytest

from ontobn import Concept
from ontobn.ontology.terms import OBO
from ontobn.translators.disease_ontology.lexicon import Lexicon
from ontobn.translators.disease_ontology.mentions import mentions_in
from ontobn.translators.prose.words import words_of

TERMS = {
    "SYMP": "fever, cough, rash, pain, chest pain, muscle pain=myalgia, bone pain, loss of appetite, splenomegaly, "
    "stiff neck, diarrhea, nasal bleeding, gum bleeding, blister, throat pain, bloody stool, "
    "gastrointestinal bleeding, eyelid edema, memory impairment, blurred vision, abdominal pain, pareses",
    "DOID": "made-up anemia=FACE",
    "NCBITaxon": "Examplevirus, Aedes <genus>, Examplia alba, Examplia nigra",
    "TRANS": "tick borne transmission, contact transmission",
    "UBERON": "chest",
}
CONCEPTS = {
    (iri := f"{OBO}{prefix}_{number}"): Concept(
        iri, names.split("=")[0], synonyms=tuple(names.split("=")[1:])
    )
    for prefix, listed in TERMS.items()
    for number, names in enumerate(listed.split(", "))
}
LEXICON = Lexicon(CONCEPTS, {})


def read(definition):
    """Grounded terms by label, `+` before what would be minted, `?` before what is not understood."""
    return [
        CONCEPTS[one.term].label if one.term else "?+"[not one.fault] + one.phrase
        for one in mentions_in(definition, LEXICON)
    ]


@pytest.mark.parametrize(
    "token",
    ["has_symptom ", "has symptom ", "has_symptom\xa0", "has_symptom", "has _symptom ", "has_sypmtom ",
     "has_ymptom ", "has symptoms ", "has_symptoms: ", "Has_Symptom ", "has_symptom has_symptom ", "has  symptom\n"],
)  # fmt: skip
def test_spellings_of_a_token(token):
    assert set(read(f"A disease. It {token}fever.")) == {"fever"}


@pytest.mark.parametrize(
    "token",
    ["has_material_basis_in ", "has material basis in ", "has_material_basis in ", "has_mateiral_basis_in ",
     "hhas_material_basis_in ", "that_has_material_basis_in ", "has_material_basis _in ", "has_material_basis_in"],
)  # fmt: skip
def test_spellings_of_material_basis(token):
    (mention,) = mentions_in(f"A disease {token}Examplevirus.", LEXICON)
    assert (mention.relation, CONCEPTS[mention.term].label) == ("has_material_basis_in", "Examplevirus")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("has_symptom fever, cough, loss of appetite, and rash.", ["fever", "cough", "loss of appetite", "rash"]),
        ("has_symptom fever and has_symptom myalgias. It is rare.", ["fever", "muscle pain"]),
        ("has_symptom enlarged spleen, stiffness of the neck and diarrhoea.", ["splenomegaly", "stiff neck", "diarrhea"]),  # noqa: E501
        ("has_symptom sore throat and sores.", ["throat pain", "+sores"]),
        ("has_symptom muscle and bone pain.", ["muscle pain", "bone pain"]),
        ("has_symptom bleeding from the nose or gums.", ["nasal bleeding", "gum bleeding"]),
        ("has_symptom lumps on the hands, feet and face, dry eyes, and fever.", ["+lumps on the hands, feet and face", "+dry eyes", "fever"]),  # noqa: E501
        ("has_symptom lumps on the arm, face and neck.", ["+lumps on the arm, face and neck"]),
        ("results_in FACE.", ["made-up anemia"]),
        ("has_symptom lumps in groin, skin folds, or anus.", ["+lumps in groin, skin folds or anus"]),
        ("has_symptom lumps on one or both sides of the neck.", ["+lumps on one or both sides of the neck"]),
        ("has_symptom cramps during or after exercise.", ["+cramps during or after exercise"]),
        ("has_symptom bleeding from the nose and gastrointestinal tract.", ["nasal bleeding", "gastrointestinal bleeding"]),  # noqa: E501
        ("has_symptom blood in the faeces, blurry vision and paresis.", ["bloody stool", "blurred vision", "pareses"]),
        ("has_symptom lumps with fever.", ["+lumps with fever", "fever"]),
        ("has_symptom cough along with fever.", ["cough", "fever"]),
        ("has_symptom fever followed by a red rash.", ["fever", "+red rash"]),
        ("has_symptom fever, after exposure.", ["fever"]),
        ("has_symptom fever, 2-5 hrs after exposure.", ["fever"]),
        ("has_symptom lumps" + " /" * 60 + " bumps", ["+lumps" + " /" * 60 + " bumps"]),
        ("has_symptom large, tender lumps.", ["+large, tender lumps"]),
        ("has_symptom rash (red. raised, or flat), has_symptom cough.", ["rash", "cough"]),
        ("has_symptom fever above 38.5 degrees.", ["+fever above 38.5 degrees"]),
        ("has_symptom rash which is followed by blisters.", ["rash", "blister"]),
        ("has_symptom sudden onset of fever.", ["fever"]),
        ("has_symptom chest has_symptom pain.", ["chest pain", "chest pain"]),
        ("has_symptom fever has_symptom pain.", ["fever", "pain"]),
        ("has_symptom chest.", ["+chest"]),
        ("has_symptom no fever or cough, and has_symptom rash.", ["?no fever", "?cough", "rash"]),
        ("is not directly caused by Examplevirus.", ["?Examplevirus"]),
        ("has_symptom spots (caused by bleeding).", ["+spots", "?bleeding"]),
        ("has symptomatic phases.", []),
        ("results_in infection located_in skin, and results in formation of blisters.", ["+infection", "blister"]),
        ("is caused by E. alba subsp. minor in St. Example. It is rare.", ["+E. alba subsp. minor in St. Example"]),
        ("is caused by white mould (Examplia alba) or black mould [NCBITaxon:3].", ["Examplia alba", "Examplia nigra"]),
        ("is caused by fever.", ["+fever"]),
        ("has_material_basis_in homozygous or compound heterozygous mutation in X on 1p36.1.", ["+homozygous or compound heterozygous mutation in X on 1p36.1"]),  # noqa: E501
        ("has_material_basis_in autosomal dominant inheritance of mutation in X.", ["+mutation in X"]),
        ("has_material_basis_insufficient iron.", ["+insufficient iron"]),
        ("has_material_basis_in Example virus 3 or 7.", ["+Example virus 3", "+Example virus 7"]),
        ("is transmitted_by ticks, Aedes, or cups like mugs or jugs.", ["tick borne transmission", "Aedes <genus>", "+cups like mugs or jugs"]),  # noqa: E501
        ("is transmitted_by white midge, Examplia alba.", ["Examplia alba"]),
    ],
)  # fmt: skip
def test_phrases(text, expected):
    assert read(f"A disease that {text}") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("has_symptom fever, cough and rash", [["fever"], ["cough"], ["rash"]]),
        ("has_symptom fever, cough or rash", [["fever", "cough", "rash"]]),
        ("has_symptom fever or has_symptom cough, and has_symptom rash", [["fever", "cough"], ["rash"]]),
        ("has_symptom fever, cough or rash, and pain", [["fever"], ["cough", "rash"], ["pain"]]),
        ("has_symptom fever, has_symptom cough or rash", [["fever"], ["cough", "rash"]]),
        ("has_symptom fever, has_symptom cough or has_symptom rash", [["fever", "cough", "rash"]]),
        ("has_symptom fever or is caused by soot", [["fever"], ["soot"]]),
    ],
)
def test_alternatives(text, expected):
    groups = {}
    for mention in mentions_in(text, LEXICON):
        groups.setdefault(mention.group, []).append(mention.phrase)
    assert list(groups.values()) == expected


@pytest.mark.parametrize(
    ("phrase", "parent"),
    [
        ("swollen eyelids", "eyelid edema"),
        ("stomach ache", "abdominal pain"),
        ("deterioration of memory", "memory impairment"),
        ("passing blood in the feces", "bloody stool"),
        ("enlarged eyelids", None),
    ],
)
def test_a_paraphrase_lies_beneath_its_term(phrase, parent):
    found = LEXICON.general(words_of(phrase), "Symptom", lambda _: None)
    assert (read(f"has_symptom {phrase}"), found and CONCEPTS[found].label) == ([f"+{phrase}"], parent)

"""Reading definitions. The diseases and definitions here are made up."""

import pytest

from ontobn import Concept
from ontobn.ontology.terms import OBO
from ontobn.translators.disease_ontology.lexicon import Lexicon
from ontobn.translators.disease_ontology.mentions import mentions_in
from ontobn.translators.disease_ontology.minting import mint
from ontobn.translators.prose.words import words_of

TERMS = {
    "SYMP": "fever, cough, rash, pain, chest pain, muscle pain=myalgia, bone pain, loss of appetite, splenomegaly, "
    "stiff neck, diarrhea=fecal incontinence, nasal bleeding, gum bleeding, blister, throat pain, bloody stool, "
    "gastrointestinal bleeding, eyelid edema, memory impairment, blurred vision, abdominal pain, pareses, "
    "headache, severe headache, leg swelling, backache, bleeding, sweating, night sweats, weight gain, depression, "
    "cyclic fever=recurrent fever, inflammation, liver inflammation, weakness, muscle weakness, eye symptom",
    "DOID": "made-up anemia=FACE, hypertension, made-up syndrome=wobbly dysostosis, made-up palsy=wobbles",
    "NCBITaxon": "Examplevirus, Aedes <genus>, Examplia alba, Examplia nigra, Sample A virus",
    "TRANS": "tick borne transmission, contact transmission",
    "UBERON": "chest",
    "HP": "Adult onset",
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
        ("has_symptom fever above 38.5 degrees.", ["fever"]),
        ("has_symptom rash which is followed by blisters.", ["rash", "blister"]),
        ("has_symptom sudden onset of fever.", ["fever"]),
        ("has_symptom chest has_symptom pain.", ["chest pain", "chest pain"]),
        ("has_symptom fever has_symptom pain.", ["fever", "pain"]),
        ("has_symptom chest.", ["?chest"]),
        ("has_symptom no fever or cough, and has_symptom rash.", ["?no fever", "?cough", "rash"]),
        ("is not directly caused by Examplevirus.", ["?Examplevirus"]),
        ("has_symptom spots (caused by bleeding).", ["+spots", "?bleeding"]),
        ("has symptomatic phases.", []),
        ("results_in infection located_in skin, and results in formation of blisters.", ["+skin infection", "blister"]),
        ("is caused by E. alba subsp. minor in St. Example. It is rare.", ["+E. alba subsp. minor in St. Example"]),
        ("is caused by white mould (Examplia alba) or black mould [NCBITaxon:3].", ["Examplia alba", "Examplia nigra"]),
        ("is caused by fever.", ["+fever"]),
        ("has_material_basis_in homozygous or compound heterozygous mutation in X on 1p36.1.", ["+homozygous or compound heterozygous mutation in X on 1p36.1"]),  # noqa: E501
        ("has_material_basis_in autosomal dominant inheritance of mutation in X.", ["+mutation in X"]),
        ("has_material_basis_insufficient iron.", ["+insufficient iron"]),
        ("has_material_basis_in Example virus 3 or 7.", ["+Example virus 3", "+Example virus 7"]),
        ("is transmitted_by ticks, Aedes, or cups like mugs or jugs.", ["tick borne transmission", "Aedes <genus>", "+cups like mugs or jugs"]),  # noqa: E501
        ("is transmitted_by white midge, Examplia alba.", ["Examplia alba"]),
        ("has_material_basis_in Example virus 1, 2, or 3.", ["+Example virus 1", "+Example virus 2", "+Example virus 3"]),  # noqa: E501
        ("is caused by E. alba serovar A, B or C.", [f"+E. alba serovar {kind}" for kind in "ABC"]),
        ("results in either AB-CD, t(1;2)(q3;q4) or EF, t(5;6) fusions.", ["+AB-CD, t(1;2)(q3;q4) or EF, t(5;6) fusions"]),  # noqa: E501
        ("results in a new transcript, AB1-C.", ["+new transcript"]),
        ("has_material_basis_in mutation in ABC1 or ABC2.", ["+mutation in ABC1 or ABC2"]),
        ("has_material_basis_in deletion or duplication of a gene.", ["+deletion or duplication of a gene"]),
        ("has_material_basis_in gland and muscle components.", ["+gland and muscle components"]),
        ("is caused by the presence or thought of a moth.", ["+presence or thought of a moth"]),
        ("has_material_basis_in drying and tears located_in disc.", ["+drying in disc", "+tears in disc"]),
        ("results_in inflammation located_in liver, has_symptom fever.", ["liver inflammation", "fever"]),
        ("results_in the fusion of two or more digits.", ["+fusion of two or more digits"]),
        ("results_in abnormal bone formation.", ["+abnormal bone formation"]),
        ("has_symptom painful, weeping lumps.", ["+painful, weeping lumps"]),
        ("results_in decline of size or shape of cells.", ["+decline of size or shape of cells"]),
        ("has_symptom formation of lumps, bumps and pits.", ["+lumps", "+bumps", "+pits"]),
        ("has_symptom skin hardening or stiffening.", ["+skin hardening", "+skin stiffening"]),
        ("has_symptom skin lumps, throat and eye irritation.", ["+skin lumps", "+throat and eye irritation"]),
        ("has_symptom decreased height and weight gain.", ["+decreased height and weight gain"]),
        ("is caused by soot, certain diseases or unknown causes.", ["+soot", "?certain diseases", "?unknown"]),
        ("results_in most, but not all, of the signs.", ["?most"]),
        ("results_in defective development of bone.", ["+defective development of bone"]),
        ("has_symptom abnormal scars and wound healing.", ["+abnormal scars", "+abnormal wound healing"]),
        ("results_in lesions, located_in mouth or located_in face.", ["+lesions in mouth or face"]),
        ("is caused by B.", ["?B"]),
        ("results_in infection located_in skin of hand, foot, or face.", ["+infection in skin of hand, foot or face"]),
        ("results_in formation or resorption defects located_in bone.", ["+formation or resorption defects"]),
        ("is caused by growth of bacteria, fungi or Examplevirus in cells.", ["+growth of bacteria, fungi or Examplevirus in cells"]),  # noqa: E501
        ("is transmitted_by orally from mother to cub.", ["+oral transmission from mother to cub"]),
        ("has_material_basis_in a gene syndrome caused by soot.", ["?gene syndrome", "+soot"]),
        ("has_symptom painful or stiff neck.", ["+painful neck", "stiff neck"]),
        ("has_symptom fecal incontinence and wobbles.", ["+fecal incontinence", "made-up palsy"]),
        ("is not caused by soot or caused by smoke, and has_symptom fever.", ["?soot", "?smoke", "fever"]),
        ("does not spread and has_symptom fever.", ["fever"]),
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


@pytest.mark.parametrize(
    ("phrase", "term", "qualifier"),
    [
        ("severe headache for three days", "headache", "severe, for three days"),
        ("severe headache", "severe headache", ""),
        ("mild to moderate, slowly progressive muscle weakness", "muscle weakness", "mild to moderate, slowly progressive"),  # noqa: E501
        ("rash on the hands and feet", "rash", "on the hands and feet"),
        ("onset in infancy of fever", "fever", "onset in infancy"),
        ("cough without fever", "cough", "without fever"),
        ("chronic hypertension", "hypertension", "chronic"),
        ("acute or recurrent fever", "fever", "acute or recurrent"),
        ("swelling of the lower legs", "leg swelling", "of the lower legs"),
        ("sweating at night", "night sweats", "at night"),
        ("recurrent episodes of fever", "cyclic fever", ""),
        ("pain in the back of the neck", "pain", "in the back of the neck"),
    ],
)  # fmt: skip
def test_a_qualifier_becomes_a_note(phrase, term, qualifier):
    (mention,) = mentions_in(f"It has_symptom {phrase}.", LEXICON)
    assert (CONCEPTS[mention.term].label, mention.qualifier) == (term, qualifier)


@pytest.mark.parametrize(
    "phrase",
    ["decreased sweating", "absent sweating", "loss of pain", "painless rash", "low fever", "watery diarrhea",
     "ocular hypertension", "depression of the chest", "weakness of the heart muscle", "fear of pain"],
)  # fmt: skip
def test_words_that_change_the_meaning_stay(phrase):
    assert read(f"It has_symptom {phrase}.") == [f"+{phrase}"]


def test_a_place_stays_where_it_tells_two_symptoms_apart():
    assert read("It has_symptom bleeding from the scalp.") == ["bleeding"]
    assert read("It has_symptom nosebleeds, has_symptom bleeding from the scalp.") == [
        "nasal bleeding",
        "+bleeding from the scalp",
    ]


@pytest.mark.parametrize(
    "cue",
    ["It is characterized by", "It is characterised clinically by", "The symptoms include", "Its signs are",
     "Clinical features of the disease include", "It presents with", "It is a pox that causes", "It is marked by"],
)  # fmt: skip
def test_cues_of_findings(cue):
    found = mentions_in(f"{cue} fever and cough. It has_symptom rash.", LEXICON)
    assert [(one.phrase, one.token, one.strength) for one in found] == [
        ("fever", 0, 3),
        ("cough", 0, 3),
        ("rash", 1, 4),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("severe retinal dystrophy in childhood, a short neck and fever", ["+retinal dystrophy", "+short neck", "fever"]),  # noqa: E501
        ("autosomal dominant inheritance of fever, and in some cases cleft palate", ["fever", "+cleft palate"]),
        ("spindle cells, nuclear pleomorphism and poor prognosis", ["?spindle cells", "?nuclear pleomorphism", "?poor prognosis"]),  # noqa: E501
        ("adult onset", ["?adult onset"]),
        ("eye symptoms, including blurred vision", ["?eye symptoms", "blurred vision"]),
        ("muscle weakness and atrophy", ["muscle weakness", "+muscle atrophy"]),
        ("wobbly dysostosis", ["+wobbly dysostosis"]),
        ("the absence of fever", ["?absence of fever"]),
        ("rash but no fever", ["rash"]),
        ("rash and no fever", ["rash", "?no fever"]),
    ],
)  # fmt: skip
def test_prose_with_no_token(text, expected):
    assert read(f"A disease that is characterized by {text}.") == expected


@pytest.mark.parametrize(
    ("text", "strengths"),
    [
        ("It has_symptom fever and possibly rash.", [4, 2]),
        ("It possibly has_symptom fever, and has_symptom rash.", [2, 4]),
        ("It may be caused by soot or caused by smoke. It has_symptom rash.", [2, 2, 4]),
        ("It can be caused by soot.", [2]),
        ("Symptoms may include fever and rash.", [2, 2]),
        ("It is characterized by fever and occasionally rash.", [3, 2]),
        ("It may recur, and has_symptom fever.", [4]),
        ("It recurs and often has_symptom fever and/or rash.", [2, 2]),
        ("It is marked by fever, and in many patients rash.", [3, 2]),
        ("It is marked by often chronic cough.", [3]),
        ("It is marked by risk of fever and rash, cough, and pain.", [2, 3, 3]),
        ("It is marked by risk of fever, rash and cough.", [2, 2]),
    ],
)
def test_hedges(text, strengths):
    assert [one.strength for one in mentions_in(text, LEXICON) if not one.fault] == strengths


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("caused by Sample A and B viruses.", ["Sample A virus", "+Sample B viruses"]),
        ("has_material_basis_in autosomal inheritance of DNA repair.", ["?DNA repair"]),
        ("has_material_basis_in defective DNA repair.", ["+defective DNA repair"]),
        ("results_in wobbly dysostosis.", ["+wobbly dysostosis"]),
        ("has_symptom rash and pain caused by soot that has_material_basis_in smoke.", ["rash", "pain", "?soot", "+smoke"]),  # noqa: E501
        ("has_symptom rash and pain, caused by soot that has_material_basis_in smoke.", ["rash", "pain", "+soot", "+smoke"]),  # noqa: E501
        ("has_symptom rash and pain caused by soot.", ["rash", "pain", "+soot"]),
    ],
)  # fmt: skip
def test_no_part_of_a_claim_is_taken_for_the_whole(text, expected):
    assert read(f"A disease that {text}") == expected


@pytest.mark.parametrize(
    ("head", "parents"), [("species", set()), ("rabies", {"rabies"}), ("spores", {"spores"})]
)
def test_a_shared_head_is_spelt_as_written_and_is_no_rank(head, parents):
    names = {f"{word} {head}" for word in ("Alphia", "Betia", "Gammia")}
    minted = mint(mentions_in(" ".join(f"It is caused by {name}." for name in names), LEXICON), LEXICON)
    assert {one.label for one in minted} - names == {"Cause", *parents}

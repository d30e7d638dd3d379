"""All abstracts here are synthetic."""

import csv

import pytest

import ontobn
from ontobn import Concept, Hub, OntobnError, Statement
from tests.hubs import NS
from tests.papers import medline

TREE = {
    "exposure": ["smoking", "aspirin", "radiotherapy", "parotid dose", "air pollution"],
    "outcome": ["cancer", "stroke", "xerostomia", "headache", "asthma", "overall survival"],
    "cancer": ["lung cancer"],
}
BRANCHES = {"causes": "exposure", "effects": "outcome"}
BOTH_WAYS = pytest.mark.parametrize("branches", [{}, BRANCHES], ids=["free", "branches"])
FILLER = "We followed 300 adults for ten years. Records came from two clinics. Most adults stayed to the end."


def iri(name):
    return NS + name.replace(" ", "_")


def hub(*statements):
    parents = {name: (iri(top),) for top, names in TREE.items() for name in names}
    names = sorted({*TREE, *parents})
    return Hub(
        concepts={iri(name): Concept(iri(name), name, parents.get(name, ())) for name in names},
        statements=tuple(Statement(iri(cause), iri(effect), sign=sign) for cause, sign, effect in statements),
    )


@pytest.fixture
def suggest(file):
    def suggest(abstract, title="A synthetic title.", **options):
        return ontobn.suggest(hub(), file(medline(1, title=title, abstract=abstract), "a.nbib"), **options)

    return suggest


def links(found):
    return {f"{one.cause.label} {one.sign} {one.effect.label}" for one in found}


@BOTH_WAYS
@pytest.mark.parametrize(
    ("sentence", "link"),
    [
        ("Smoking causes lung cancer.", "smoking + lung cancer"),
        ("Lung cancer is caused by smoking.", "smoking + lung cancer"),
        ("Air pollution is a risk factor for asthma.", "air pollution + asthma"),
        ("Air pollution may cause asthma.", "air pollution + asthma"),
        ("Radiotherapy-induced xerostomia was common.", "radiotherapy + xerostomia"),
        ("Xerostomia due to radiotherapy was common.", "radiotherapy + xerostomia"),
        ("Xerostomia developed after radiotherapy.", "radiotherapy + xerostomia"),
        ("A higher parotid dose increases the risk of xerostomia.", "parotid dose + xerostomia"),
        ("Radiotherapy improves overall survival.", "radiotherapy + overall survival"),
        ("Aspirin protects against stroke.", "aspirin - stroke"),
        ("Aspirin was associated with a lower risk of stroke.", "aspirin - stroke"),
    ],
)
def test_a_claim_in_any_field_is_suggested_wherever_it_stands(suggest, sentence, link, branches):
    for found in (
        suggest(sentence, **branches),
        suggest("", title=sentence, **branches),
        suggest(f"{FILLER} {sentence} {FILLER}", **branches),
    ):
        assert links(found) == {link}
        assert found[0].sentence == sentence


@BOTH_WAYS
@pytest.mark.parametrize(
    "abstract",
    [
        "There was no association between smoking and lung cancer.",
        "Smoking did not cause asthma.",
        "Smoking was not associated with asthma.",
        "Aspirin had no effect on stroke.",
        "Aspirin is used to treat headache.",
        "Patients with headache were treated with aspirin.",
        "Aspirin was given for headache.",
        "To determine whether smoking causes asthma.",
        "We examined the association between smoking and asthma.",
        "Does smoking cause asthma?",
        "Lung cancer causes cancer.",
        "Smoking is thought to cause asthma. We followed adults. Smoking did not increase the risk of asthma.",
        "No difference in stroke was seen between the aspirin and placebo groups.",
        "Stroke rates were similar with aspirin and placebo.",
        "Smoking and stroke were not associated.",
        "Smoking and stroke were unrelated.",
        "Aspirin is a drug used to treat headache.",
        "Aspirin is an effective treatment for headache.",
        "Aspirin is commonly used for the treatment of headache and stroke.",
        "Headache responded well to aspirin.",
        "Lung cancer patients treated with radiotherapy were followed.",
        "Radiotherapy in patients with lung cancer.",
        "Stroke prevention with aspirin.",
        "The risk of stroke fell with aspirin.",
        "Aspirin-resistant headache is common.",
        "Overall survival after radiotherapy was 80%.",
        "We recorded smoking in each adult. Asthma is a burden on the health service.",
        "Stroke radiotherapy was well tolerated.",
        "Asthma and smoking were common.",
        "Aspirin was injected. The stroke screening clinic was closed.",
        "In a survey, we asked who had injected aspirin. We also asked about headache.",
        "Exposure causes the outcome.",
        "Smoking increased the risk of stroke, but this was not significant.",
    ],
)
def test_what_is_no_finding_gives_no_row(suggest, abstract, branches):
    assert not suggest(abstract, threshold=0, **branches)


def test_a_denial_outweighs_a_title_that_only_names_the_pair(suggest):
    assert not suggest(
        "We found no link between smoking and asthma.", "Smoking and asthma.", threshold=0, **BRANCHES
    )


@pytest.mark.parametrize(
    ("sentence", "link"),
    [
        ("Smoking was associated with stroke but not with asthma.", "smoking None stroke"),
        ("Xerostomia was less frequent after aspirin.", "aspirin - xerostomia"),
        ("Aspirin was associated with improved asthma.", "aspirin - asthma"),
        (
            "In patients with lung cancer, xerostomia was common with radiotherapy.",
            "radiotherapy None xerostomia",
        ),
    ],
)
def test_branches_presume_no_sign_against_the_words(suggest, sentence, link):
    assert links(suggest(sentence, threshold=0, **BRANCHES)) == {link}


def test_only_branches_give_an_association_its_direction(suggest):
    sentence = "Asthma was associated with smoking."
    assert links(suggest(sentence, **BRANCHES)) == {"smoking None asthma"}
    assert links(suggest("Smoking was associated with more asthma.", **BRANCHES)) == {"smoking + asthma"}
    assert links(suggest("Stroke was inversely related to aspirin.", **BRANCHES)) == {"aspirin - stroke"}
    for branches in ({}, {"causes": "exposure"}, {"causes": ["exposure", "outcome"], "effects": "outcome"}):
        assert not suggest(sentence, threshold=0, **branches)


def test_a_sentence_that_says_the_opposite_overrules_the_branches(suggest):
    assert not suggest("Stroke leads to smoking.", threshold=0, **BRANCHES)
    assert links(suggest("Stroke leads to smoking.")) == {"stroke + smoking"}


def test_one_branch_narrows_one_end(suggest):
    abstract = "Smoking causes lung cancer. Stroke causes headache."
    assert links(suggest(abstract, effects="cancer")) == {"smoking + lung cancer"}
    assert links(suggest(abstract, causes="stroke")) == {"stroke + headache"}


def test_the_row_has_the_best_sentence_and_the_papers_words(suggest):
    (one,) = suggest(
        f"Air pollution (AP) may cause strokes. {FILLER} CONCLUSIONS: Strokes are caused by AP. More is needed."
    )
    assert (one.sentence, one.cause_words, one.effect_words) == ("Strokes are caused by AP.", "AP", "Strokes")
    assert (one.citation, one.year) == ("PMID:1", 2001)


def test_branches_link_terms_across_sentences(suggest):
    title, last = "A trial of radiotherapy.", "The commonest side effect was xerostomia."
    (one,) = suggest(f"{FILLER} {last}", title, **BRANCHES)
    assert one.sentence == f"{title} … {last}"


@pytest.mark.parametrize(
    "abstract", ["Aspirin was injected. Later a stroke occurred.", "Aspirin affects stroke."]
)
def test_a_sign_that_no_sentence_states_is_left_empty_and_contradicts_nothing(file, abstract):
    export = file(medline(1, abstract=abstract), "a.nbib")
    (one,) = ontobn.suggest(hub(("aspirin", "-", "stroke")), export, threshold=0, **BRANCHES)
    assert one.sign is None and one.standing != "contradicts"


def test_an_abbreviation_of_a_good_outcome_is_one_too(suggest):
    abstract = "We measured overall survival (OS). Radiotherapy was associated with better OS."
    assert links(suggest(abstract, **BRANCHES)) == {"radiotherapy + overall survival"}


@BOTH_WAYS
def test_a_score_does_not_depend_on_the_other_papers(file, branches):
    texts = ["Smoking may cause asthma and stroke.", "Xerostomia after radiotherapy. Headache was rare."] * 40
    records = [medline(pmid, title=f"Paper {pmid}.", abstract=text) for pmid, text in enumerate(texts, 1)]
    alone = ontobn.suggest(hub(), file(records[1], "one.nbib"), threshold=0, **branches)
    among = ontobn.suggest(hub(), file("".join(records), "all.nbib"), threshold=0, **branches)
    assert alone and set(alone) == {one for one in among if one.citation == "PMID:2"}


def test_a_text_that_is_no_abstract_is_still_read(suggest):
    abstract = "Smoking causes asthma, and not stroke " * 500 + ". Aspirin prevents stroke."
    assert "aspirin - stroke" in links(suggest(abstract, **BRANCHES))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 30}, "from 0 to 1"),
        ({"threshold": float("nan")}, "from 0 to 1"),
        ({"causes": "smokin"}, "smoking"),
    ],
)
def test_bad_options(suggest, options, message):
    with pytest.raises(OntobnError, match=message):
        suggest("Smoking causes asthma.", **options)


def test_the_command_accounts_for_records_and_suggestions(run, file, tmp_path):
    ontobn.save(hub(("smoking", "+", "asthma"), ("aspirin", "+", "stroke")), tmp_path / "hub.ttl")
    papers = [
        medline(1, abstract="Smoking causes asthma."),
        medline(2, abstract="Aspirin prevents stroke."),
        medline(3, title="Radiotherapy causes xerostomia.", abstract=""),
        medline(4, abstract="Smoking prevents cancer.", more="PT  - Retracted Publication\n"),
    ]
    first, second = file("".join(papers), "a.nbib"), file(papers[0], "b.nbib")
    outcome = run("suggest", tmp_path / "hub.ttl", first, second, "-o", tmp_path / "review.csv")
    assert outcome.out.splitlines() == [
        "Read 5 records: 2 with an abstract, 1 with no abstract, 1 retracted, 1 repeated.",
        "3 suggestions with a score of at least 0.3: 1 new, 1 supporting a statement, 1 contradicting one.",
    ]
    rows = csv.DictReader((tmp_path / "review.csv").read_text("utf-8-sig").splitlines())
    assert {row["citation"]: row["standing"] for row in rows} == {
        "PMID:1": "supports",
        "PMID:2": "contradicts",
        "PMID:3": "new",
    }


def test_other_processes_find_the_same(file, monkeypatch):
    texts = ["Smoking may cause asthma.", "Xerostomia after radiotherapy.", "Nothing."] * 8
    records = (medline(pmid, title=f"Paper {pmid}.", abstract=text) for pmid, text in enumerate(texts, 1))
    export = file("".join(records), "a.nbib")
    here = ontobn.suggest(hub(), export, **BRANCHES)
    monkeypatch.setattr("ontobn.translators.literature.suggesting._BATCH", 2)
    monkeypatch.setattr("ontobn.ontology.syntax.workers.WORKERS", 2)
    assert len(here) == 16 and ontobn.suggest(hub(), export, **BRANCHES) == here

import random
import re

import pytest

from benchmarks.biocreative import marked_abstracts
from benchmarks.literature import mention_scores
from ontobn import Concept
from ontobn.translators.prose.sentences import sentence_spans
from ontobn.translators.prose.terms import TermFinder


def found(hub, text):
    """The hub is `label = synonym = synonym | label`. Each match is `words`, or `words > label` if they differ."""
    names = [[name.strip() for name in one.split("=")] for one in hub.split("|")]
    finder = TermFinder(Concept(label, label, synonyms=tuple(others)) for label, *others in names)
    matches = ((text[start:end], " + ".join(iris)) for start, end, iris in finder.find(text))
    return " | ".join(words if words == meant else f"{words} > {meant}" for words, meant in matches)


RULES = {
    "plural": ("metastasis | rash", "Metastases, rashes", "Metastases > metastasis | rashes > rash"),
    "British": ("anemia | tumor", "anaemia and tumours", "anaemia > anemia | tumours > tumor"),
    "hyphen": ("IL6 | T cell", "IL-6 in T‐cells", "IL-6 > IL6 | T‐cells > T cell"),
    "hyphen in a word": ("preeclampsia", "pre-eclampsia", "pre-eclampsia > preeclampsia"),
    "a space parts words": ("atrophy | type 12", "a trophy of type 1-2", ""),
    "possessive": ("Crohn disease", "Crohn’s disease", "Crohn’s disease > Crohn disease"),
    "Greek": ("TNF alpha", "TNFα, TNF-α", "TNFα > TNF alpha | TNF-α > TNF alpha"),
    "accent": ("Sjogren syndrome", "≥ Sjögren syndrome", "Sjögren syndrome > Sjogren syndrome"),
    "numeral": ("type 2 diabetes", "type II diabetes", "type II diabetes > type 2 diabetes"),
    "article": ("cancer of lung", "cancer of the lung", "cancer of the lung > cancer of lung"),
    "no article": ("slow progression", "to slow the progression", ""),
    "capitals": ("AIDS | ADR | Mg", "5 mg aids AIDS; ADRs; AID", "AIDS | ADRs > ADR"),
    "a title in capitals": ("seizure", "ON SEIZURES", "SEIZURES > seizure"),
    "a hub in capitals": ("PAIN | DYSPHAGIA", "pain, dysphagia", "pain > PAIN | dysphagia > DYSPHAGIA"),
    "a letter": ("hepatitis A | hepatitis", "in hepatitis a rise", "hepatitis"),
    "defined": ("fever", "A fever (FV). FV kills", "fever | FV > fever | FV > fever"),
    "defined as another": ("stenosis = MS | sclerosis", "mild sclerosis (MS)", "sclerosis | MS > sclerosis"),
    "defined as no term": ("sclerosis = MS", "By mass spectrometry (MS), MS is", ""),
    "not defined": ("sclerosis = MS", "In MS", "MS > sclerosis"),
    "defined by more than its last word": ("injury", "acute lung injury (ALI)", "injury"),
    "defined with an adjective": ("stroke", "embolic stroke (ES)", "stroke | ES > stroke"),
    "not defined, but spelt out": ("bone cyst = PVD | portal vein disease", "Portal vein disease. PVD",
                                   "Portal vein disease > portal vein disease | PVD > portal vein disease"),
    "not defined, with two meanings": ("stenosis = MS | sclerosis = MS", "MS-induced", ""),
    "one of two meanings is named": ("stenosis = MS | sclerosis = MS", "stenosis, MS", "stenosis | MS > stenosis"),
    "a heading": ("Cause | disease | Outcome | cells | heart disease", "Cells cause disease outcomes", ""),
    "inside a longer one": ("renal failure | failure | renal", "renal failure", "renal failure"),
    "after a prefix": ("Hodgkin lymphoma | eclampsia", "non-Hodgkin lymphoma, pre-eclampsia", ""),
    "in an idiom": ("tumor | lead", "tumour necrosis factor leads to it, as does lead", "lead"),
    "across a mark": ("heart failure", "the heart. Failure of the heart, failure", ""),
    "shared": ("rhinitis = coryza | flu = coryza", "coryza", "coryza > flu + rhinitis"),
    "a label goes first": ("flu | grippe = flu", "flu", "flu"),
    "ordinary words": ("x1 = can = all = lead to = a = T = 2 = CI = ALL", "All can lead to a T 2 (95% CI)", ""),
    "vague labels": ("Severe | group | Age", "a severe group by age", "age > Age"),
    "inverted": ("Failure, Renal", "renal failure", "renal failure > Failure, Renal"),
    "a list is not inverted": ("Pain, Abdominal", "pain, abdominal swelling", ""),
    "shared end": ("renal failure", "renal, cardiac and hepatic failure", "renal > renal failure"),
    "no shared end": ("liver cancer", "harm the liver and cause cancer", ""),
    "shared start": ("hepatitis B | hepatitis C", "hepatitis B or C", "hepatitis B | C > hepatitis C"),
    "brackets": ("CaCl(2)", "0.5M CaCl(2) or", "CaCl(2)"),
    "nothing": ("pain", "", ""),
}  # fmt: skip


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    hub, text, expected = RULES[rule]
    assert found(hub, text) == expected


def test_agrees_with_a_regular_expression_of_all_names():
    chance, words = random.Random(0), "kalb morv tunk welp zirn".split()
    for _ in range(200):
        names = {" ".join(chance.choices(words, k=chance.randint(1, 3))) for _ in range(6)}
        text = "".join(chance.choice(words) + chance.choice([" ", " ", " ", "; ", ". é "]) for _ in range(30))
        referee = re.finditer("|".join(sorted(names, key=len, reverse=True)), text)
        matches = TermFinder(Concept(name, name) for name in names).find(text)
        assert matches == [(*one.span(), (one[0],)) for one in referee]


def test_matches_lie_in_order_and_a_batch_gives_the_same():
    chance = random.Random(0)
    finder = TermFinder(
        Concept(name, name) for name in ("renal failure", "RF", "hepatitis B", "hepatitis C", "α(2)")
    )
    parts = [*"renal failure RF hepatitis B C and the α 2 İ 's ( ) - , .".split(), *" " * 12, "\n", "\xa0"]
    texts = ["".join(chance.choices(parts, k=chance.randrange(30))) for _ in range(2000)]
    texts += [text for _, text, _ in RULES.values()] * 10
    assert list(finder.find_all([""] * 200)) == [[]] * 200
    for text, matches in zip(texts, finder.find_all(texts), strict=True):
        assert matches == finder.find(text)
        edges = [0, *(edge for one in matches for edge in one[:2]), len(text)]
        assert edges == sorted(edges)


@pytest.mark.usefixtures("data")
def test_the_mentions_of_biocreative():
    abstracts = list(marked_abstracts("Training"))
    assert min(mention_scores(abstracts, abstracts)) > 0.96


@pytest.mark.parametrize(
    "text",
    [
        "It fell (P < 0.05).|p53 rose vs. 3 controls, e.g. Smith et al. (2001).|Why?|Nobody knows",
        "It has_material_basis_in S. Typhi or St. Louis virus.|It needs amphotericin B.|Renal failure follows.",
        "1. We gave 2 mg/kg. daily, i. v. or s.c. twice.|2. See Fig. 3 [J. Synth. 9].|Done.",
        "A bracket (never closed.|Another sentence.",
    ],
)
def test_sentences(text):
    joined = f" {text.replace('|', ' ')}\n"
    assert [joined[start:end] for start, end in sentence_spans(joined)] == text.split("|")
    assert sentence_spans(" ") == []

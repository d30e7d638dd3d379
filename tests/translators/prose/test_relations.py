"""Each sentence marks its terms with capitals. An expected link is `cause`, then `+` or `-`, then `effect`."""

import re

import pytest

from ontobn.translators.prose.relations import may_direct, relations_in
from ontobn.translators.prose.tagging import masked_words

TERMS = re.compile(r"\b(?:[WXYZ]|SURVIVAL|MORTALITY)\b")


def relations(sentence):
    spans = [found.span() for found in TERMS.finditer(sentence)]
    names = [sentence[start:end] for start, end in spans]
    return [
        (names[one.cause], names[one.effect], one)
        for one in relations_in(masked_words(sentence, spans), names)
    ]


def links(sentence):
    found = relations(sentence)
    return {cause + one.sign + effect for cause, effect, one in found if one.is_directed and one.is_affirmed}


CASES = """
X causes Y. | X+Y
X can cause severe Y in children. | X+Y
X is known to induce Y. | X+Y
Y is caused by X. | X+Y
Y was induced in male rats by a single dose of X. | X+Y
Y is most often due to X. | X+Y
Y secondary to long-term X therapy. | X+Y
Y results from X. | X+Y
X resulted in Y. | X+Y
X-induced Y in rats. | X+Y
X (high dose)-induced Y. | X+Y
W- and X-induced Y. | W+Y X+Y
X-induced Y and Z were common. | X+Y X+Z
Y after X. | X+Y
Y developed three days after X infusion. | X+Y
Y in a patient with Z following X. | X+Y
Rats treated with X developed Y. | X+Y
X is a major risk factor for Y. | X+Y
X is a strong and independent risk factor for Y. | X+Y
X is one of the leading causes of Y. | X+Y
The commonest cause of Y is X. | X+Y
Risk factors for Y include W and X. | W+Y X+Y
Y is a rare complication of X. | X+Y
X increases the risk of Y. | X+Y
X increased the risk of developing Y. | X+Y
X increases Y risk. | X+Y
X doubles the risk for Y. | X+Y
The risk of Y is increased by X. | X+Y
X is associated with an increased risk of Y. | X+Y
Higher mean X dose leads to Y. | X+Y
Exposure to X causes Y. | X+Y
X, a common habit, causes Y. | X+Y
X, which causes Y, is common. | X+Y
X is cheap and prevents Y. | X-Y
We found that X significantly increased Y. | X+Y
In patients with Z, X causes Y. | X+Y
In patients with Z X causes Y. |
X causes Y in patients with Z. | X+Y
W and X cause Y and Z. | W+Y W+Z X+Y X+Z
X causes W, Y, and Z. | X+W X+Y X+Z
W, X and Z cause Y. | W+Y X+Y Z+Y
W causes X and Y causes Z. | W+X Y+Z
W causes X, whereas Y prevents Z. | W+X Y-Z
X causes Y, which leads to Z. | X+Y Y+Z
X causes Y and prevents Z. | X+Y X-Z
X may cause Y. | X+Y
X protects against Y. | X-Y
X is protective against Y. | X-Y
X reduces the risk of Y. | X-Y
X lowers Y. | X-Y
X reduced the incidence and severity of Y. | X-Y
Y is prevented by X. | X-Y
Prevention of Y by X. | X-Y
X caused a marked decrease in Y. | X-Y
X deficiency causes Y. | X-Y
Low doses of X cause Y. | X+Y
X was associated with a lower risk of Y. | X-Y
The incidence of Y was lower in the X group. | X-Y
Z prevents X-induced Y. | X+Y Z-Y
Z did not prevent X-induced Y. | X+Y
X improves SURVIVAL. | X+SURVIVAL
X worsens SURVIVAL. | X-SURVIVAL
X worsens Y. | X+Y
X is associated with Y. |
X affects the risk of Y. |
X and Y were common. |
X correlates with Y. |
The association between X and Y is strong. |
X did not cause Y. |
X does not increase the risk of Y. |
X failed to prevent Y. |
X caused no Y. |
X is not a risk factor for Y. |
Y was not caused by X. |
Neither W nor X caused Y. |
X, but not W, caused Y. | X+Y
X but not W caused Y. | X+Y
X caused Y but not Z. | X+Y
X causes Y but does not cause Z. | X+Y
X not only causes Y but also Z. | X+Y X+Z
There is no evidence that X causes Y. |
It is unlikely that X causes Y. |
We saw no X-induced Y. |
X-induced Y was not observed. |
X is used to treat Y. |
Y was treated with X. |
X improved Y. |
Y resolved after X. |
Resolution of Y after X. |
Y after withdrawal of X. |
X antagonists cause Y. |
Anti-X therapy causes Y. |
Treatment of X causes Y. |
Does X cause Y? |
To determine whether X causes Y. |
We investigated whether X reduces the risk of Y. |
We hypothesized that X causes Y. |
Whether X causes Y is unknown. |
The effect of X on the risk of Y. |
X is linked to but not caused by Y. |
X-induced Y and W-induced Z. | X+Y W+Z
Discontinuation of X due to Y. |
Quitting X reduces the risk of Y. | X+Y
Reducing X lowers Y. | X+Y
X-induced Y after Z treatment. | X+Y
Y after X prevented by Z. | X+Y
Y after taking X. | X+Y
X is an important cause of Y worldwide. | X+Y
X causes Y within weeks. | X+Y
X causes Y directly. | X+Y
X itself causes Y through inflammation. | X+Y
RESULTS: X caused Y (OR 2.1; 95% CI 1.2-3.4). | X+Y
Our results show that X is a cause of Y. | X+Y
X to the parotid gland causes Y. | X+Y
X during pregnancy increases the risk of Y in offspring. | X+Y
X has been shown to reduce Y. | X-Y
X helps prevent Y. | X-Y
X had a protective effect against Y. | X-Y
X plays a causal role in Y. | X+Y
Y can be caused by W or X. | W+Y X+Y
Y is caused by infection with X. | X+Y
Y is caused mainly by X. | X+Y
Y is largely attributable to X. | X+Y
X is the main cause of Y, but not of Z. | X+Y
X was an independent risk factor for the development of Y. | X+Y
Unlike W, X caused Y. | X+Y
Compared with W, X reduced Y. | X-Y
X reduced Y compared with W. | X-Y
X causes Y, a common disease. | X+Y
In a cohort without Z, X caused Y. | X+Y
X, with no other treatment, caused Y. | X+Y
X predisposes to Y. | X+Y
X increased Y by 20%. | X+Y
X causes Y more often in men. | X+Y
X causes Y years later. | X+Y
Heavy X strongly increases the chance of Y. | X+Y
X neither caused nor prevented Y. |
No study has shown that X causes Y. |
We found no increase in Y after X. |
X never causes Y. |
It is not true that X causes Y. |
Insufficient X increases the risk of Y. | X-Y
X insufficiency causes Y. | X-Y
X protects older adults against Y. | X-Y
X protects the brain from Y. | X-Y
X has a protective role in Y. | X-Y
X is effective in preventing Y. | X-Y
X delays the onset of Y. | X-Y
X slows the progression of Y. | X-Y
Patients given X had less Y. | X-Y
X users had a lower risk of Y. | X-Y
The X group had more Y. | X+Y
X led to improved Y. | X-Y
X led to improved SURVIVAL. | X+SURVIVAL
X reduced Y but worsened Z. | X-Y X+Z
X did not prevent Y but caused Z. | X+Z
X was safe but increased Y was seen. |
X was given and reduced Y was seen. |
X induces W and delayed Y. | X+W X+Y
X reduced W and delayed the onset of Y. | X-W X-Y
SURVIVAL after X was 80%. |
Poor SURVIVAL after X. | X-SURVIVAL
W had no effect on X-induced Y. | X+Y
X induces low grade Y. | X+Y
X causes low back Y. | X+Y
Late sequelae of X including Y, W and Z. | X+Y X+W X+Z
Late sequelae of surgery including Y, W and Z. |
W was associated with worse SURVIVAL after X. | W-SURVIVAL
Cases of Y because of X were also explored. |
We saw changes in Y because of X. |
It gave better W and a decrease of X induced Y. | X+Y
X increased the risk of Y (p = 0.8), but this was not significant. |
X reduced Y, although the difference did not reach statistical significance. |
X increased Y, but this was not significant for Z. | X+Y
Patients with X had a higher risk of Y than controls. | X+Y
Women with X were at significantly lower risk of Y. | X-Y
Patients with X developed Y. |
X was an independent predictor of Y. | X+Y
X was a predictor of poor SURVIVAL. | X-SURVIVAL
X was a predictor of SURVIVAL. |
X was associated with poorer SURVIVAL. | X-SURVIVAL
Low X was associated with higher MORTALITY. | X-MORTALITY
MORTALITY was associated with X. | X+MORTALITY
MORTALITY in patients treated with X was 5%. |
X cessation reduces the risk of Y. | X+Y
Y began after cessation of X. |
X completely protected mice from Y. | X-Y
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_links(case):
    sentence, _, expected = case.partition("|")
    assert links(sentence.strip()) == set(expected.split())
    first, *_, last = TERMS.finditer(sentence)
    assert not expected or may_direct(
        sentence[: first.start()], sentence[first.end() : last.start()], sentence
    )


@pytest.mark.parametrize(
    ("sentence", "kind", "stance"),
    [
        ("X causes Y.", "cause", "asserted"),
        ("X might cause Y.", "cause", "hedged"),
        ("Y after X.", "sequence", "asserted"),
        ("There was no association between X and Y.", "association", "denied"),
        ("X had no effect on Y.", "association", "denied"),
        ("X was not associated with Y.", "association", "denied"),
        ("X is used to treat Y.", "treatment", "asserted"),
        ("X is used in the treatment of Y.", "treatment", "asserted"),
        ("X for Y: a trial.", "treatment", "asserted"),
        ("Patients with Y were treated with X.", "treatment", "asserted"),
        ("Does X cause Y?", "cause", "asked"),
    ],
)
def test_kind_and_stance(sentence, kind, stance):
    assert [(*ends, one.kind, one.stance) for *ends, one in relations(sentence)] == [("X", "Y", kind, stance)]

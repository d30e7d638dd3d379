import pytest

from ontobn.translators.prose.claims import is_denied, is_hedged

WORDS = ("fever", "rash", "cough")


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("It does not cause fever, rash and cough.", "fever rash cough"),
        ("It doesn't cause fever but causes rash.", "fever"),
        ("It is never caused_by fever and has_symptom rash.", "fever"),
        ("It has no fever, rash or cough.", "fever rash cough"),
        ("It has no fever, rash and cough.", "fever"),
        ("It has fever with or without rash.", ""),
        ("It causes not only fever but also rash.", ""),
        ("It causes fever (not rash) and cough.", "rash"),
        ("It does not cause fever (n = 3; 2 men) or rash.", "fever rash"),
        ("There was no clear association between fever and rash.", "fever rash"),
        ("They had fever, but rash was ruled out.", "rash"),
        ("It has not-so-mild fever.", ""),
        ("İİİİİİİİ rash, no fever", "fever"),
    ],
)
def test_denial(text, denied):
    assert [word for word in WORDS if word in text and is_denied(text, text.index(word))] == denied.split()


@pytest.mark.parametrize(
    ("text", "hedged"),
    [
        ("It may cause fever and rash.", "fever rash"),
        ("It causes fever and possibly rash. It causes cough.", "rash"),
        ("It is thought to cause fever and has_symptom rash.", "fever"),
        ("It causes fever (and perhaps rash) and cough.", "rash"),
        ("They were more likely to have fever.", ""),
    ],
)
def test_hedging(text, hedged):
    assert [word for word in WORDS if word in text and is_hedged(text, text.index(word))] == hedged.split()

"""One paper is one source, by whichever identifier an export knows it. All papers here are synthetic."""

import pytest

import ontobn
from ontobn import Statement
from tests.api.test_suggesting import hub, iri
from tests.papers import medline, ris

SAID = "Smoking causes stroke. Stroke was caused by smoking."
DOI = "10.1000/a(19)b"


@pytest.fixture
def exports(file):
    def with_pmid(pmid):
        return file(medline(pmid, abstract=SAID, more=f"AID - {DOI.upper()} [doi]\n"), f"{pmid}.nbib")

    by_doi = file(ris(f"DO {DOI}").replace("A synthetic abstract.", SAID), "a.ris")
    return {"doi": by_doi, "pmid": with_pmid(1), "letter": with_pmid(2)}


def decided(suggestions, accept):
    return [one._replace(accept=accept) for one in suggestions]


@pytest.mark.parametrize("suffix", [".ttl", ".csv"])
@pytest.mark.parametrize("accept", [True, False])
@pytest.mark.parametrize(("first", "second"), [("doi", "pmid"), ("pmid", "doi")])
def test_a_decision_holds_under_the_other_identifier(exports, tmp_path, first, second, accept, suffix):
    ontobn.save(hub(("aspirin", "+", "asthma")), path := tmp_path / f"hub{suffix}")
    earlier, later = (ontobn.suggest(path, exports[key]) for key in (first, second))
    ontobn.save(ontobn.Review(decided(earlier, accept)), sheet := tmp_path / "review.csv")
    ontobn.add_reviewed(path, sheet)
    again = ontobn.suggest(path, exports[second])
    assert (len(again), again.known, again.rejected) == (0, accept, not accept)
    outcomes = ontobn.add_reviewed(path, decided(later, accept)).outcomes
    assert outcomes["already there" if accept else "rejected before"] == (1,)
    assert len(ontobn.suggest(path, exports["letter"])) == (first == "pmid")
    assert [one.citation for one in ontobn.rejections(path)] == [
        one.citation for one in earlier if not accept
    ]


def test_rows_of_one_review_count_a_paper_once_and_two_pmids_twice(exports, tmp_path):
    ontobn.save(hub(), path := tmp_path / "hub.ttl")
    rows = [one for export in exports.values() for one in ontobn.suggest(path, export)]
    ontobn.add_reviewed(path, decided(rows, True))
    assert len(ontobn.load(path).statements) == 2


@pytest.mark.parametrize(
    "citation",
    ["https://doi.org/10.1000%2FA%2819%29B", f"Doe 2001 (DOI: {DOI}).", f"<http://dx.doi.org/{DOI}>"],
)
def test_the_hub_may_spell_the_doi_in_any_way(exports, citation):
    plain = hub()
    cited = ontobn.Hub(
        concepts=plain.concepts, statements=(Statement(iri("smoking"), iri("stroke"), citations=(citation,)),)
    )
    assert [ontobn.suggest(cited, exports[key]).known for key in ("doi", "pmid")] == [1, 1]

import gzip

import pytest

from ontobn import OntobnError
from ontobn.files import MemoryFile
from ontobn.translators.literature import exports
from ontobn.translators.literature.reading import read_papers
from ontobn.translators.literature.records import Paper
from tests.papers import article, article_set, medline, ris

FORMATS = {
    "medline": (medline, "".join),
    "xml": (article, lambda articles: article_set(*articles)),
    "ris": (lambda pmid: ris(f"DB PubMed|AN {pmid}"), "".join),
}


def read(*contents):
    papers = read_papers(
        MemoryFile("papers", one.encode() if isinstance(one, str) else one) for one in contents
    )
    counts = papers.counts
    assert counts.records == sum(counts[1:6]) + len(counts.skipped)
    assert len(papers) == sum(counts[1:5])
    return list(papers), counts


def citations(*contents):
    return [one.citation for one in read(*contents)[0]]


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_gives_the_same_papers_however_it_is_saved(form, monkeypatch):
    record, whole = FORMATS[form]
    text = whole([record(1), record(2)]).replace("abstract.", "µ abstract.")
    reference = "Doe J. A synthetic title. J Synth. 2001."
    papers = [
        Paper(f"PMID:{n}", "A synthetic title.", "A synthetic µ abstract.", 2001, reference) for n in (1, 2)
    ]
    saved = [text.encode(codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "cp1252")]
    saved.append(text.replace("TI  - ", "TI\xa0 – ").encode())
    for data in (*saved, gzip.compress(saved[0]), saved[0].replace(b"\n", b"\r\n"), saved[1] * 2):
        assert read(data)[0] == papers
    monkeypatch.setattr(exports, "_BLOCK", 301)
    assert citations(whole(map(record, range(1, 40))).replace("\n", "\r\n")) == [
        f"PMID:{n}" for n in range(1, 40)
    ]


@pytest.mark.parametrize("form", FORMATS)
def test_a_file_that_is_cut_short_loses_only_its_last_record(form):
    record, whole = FORMATS[form]
    text = whole([record(1), record(2), record(3)])
    cut = text[: text.rindex("abstract.")]
    for data in (cut, gzip.compress(cut.encode())[:-8]):
        papers, counts = read(data)
        assert len(papers) == 2 and counts.records == 3 and "cut short" in counts.skipped[0].reason


@pytest.mark.parametrize(
    ("form", "old", "new", "reason"),
    [
        ("medline", "PMID- 2\n", "", "no PMID"),
        ("medline", "PMID- 2", "PMID- 2x", "'2x' is no PMID"),
        ("ris", "ER  - \n", "", "no ER line"),
        ("ris", "TY  - JOUR\n", "", "no TY line"),
        ("xml", "</Abstract>", "", "PMID 2 has bad XML"),
        ("xml", "abstract.", "p < 0.05", "PMID 2 has bad XML"),
        ("xml", "<PubmedArticle>", "", "bad XML"),
        ("xml", "</PubmedArticle>", "", "bad XML"),
    ],
)
def test_a_malformed_record_is_named_and_skipped(form, old, new, reason):
    record, whole = FORMATS[form]
    text = whole([record(1), bad := record(2).replace(old, new), record(3)])
    papers, counts = read(text)
    assert [one.citation for one in papers] == ["PMID:1", "PMID:3"]
    (skipped,) = counts.skipped
    assert reason in skipped.reason
    assert skipped.line == text[: text.rindex(bad, 0, text.index(record(3)))].count("\n") + 1


def test_xml_with_sections_a_span_of_dates_and_a_book():
    sections = (
        '<AbstractText Label="AIM">CO<sub>2</sub> &lt; 5.</AbstractText><AbstractText>So.</AbstractText>'
    )
    book = (
        "<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>A book</BookTitle><PubDate><Year>1993"
        "</Year></PubDate></Book><ArticleTitle>A chapter</ArticleTitle></BookDocument></PubmedBookArticle>"
    )
    (first, second), counts = read(
        article_set(article(1, sections, "<MedlineDate>1998 Dec-1999</MedlineDate>"), book)
    )
    assert (first.abstract, first.year) == ("AIM: CO2 < 5. So.", 1998)
    assert second == Paper("PMID:2", "A chapter", "", 1993, "A chapter. A book. 1993.")
    assert counts.without_abstract == 1


def test_no_declared_entity_is_expanded():
    text = article_set(
        article(1, "<AbstractText>&a;</AbstractText>"), article(2), doctype='[<!ENTITY a "b">]'
    )
    papers, counts = read(text)
    assert len(papers) == 1 and "undefined entity" in counts.skipped[0].reason


@pytest.mark.parametrize(
    ("lines", "citation"),
    [
        ("DB PubMed|AN 123", "PMID:123"),
        ("DP NLM|AN 123|C2 PMC999", "PMID:123"),
        ("DB Ovid MEDLINE(R)|ID 123", "PMID:123"),
        ("DB Scopus|C2 123", "PMID:123"),
        ("DB Medline|U2 L999|C5 123|AN 999", "PMID:123"),
        ("N1 <p>PMID: 123</p>", "PMID:123"),
        ("UR https://pubmed.ncbi.nlm.nih.gov/123/", "PMID:123"),
        ("DB Embase|DP Ovid|AN 32672909|ID 32672909|DO https://dx.doi.org/10.1000/X", "doi:10.1000/x"),
        ("DB PubMed Central|AN 123|DO 10.1000/x", "doi:10.1000/x"),
        ("AN 32672909|ID 7|N1 Comment in: Other. PMID: 5", "Doe J. A synthetic title. J Synth. 2001."),
    ],
)
def test_where_ris_has_the_pmid(lines, citation):
    assert citations(f"1. \n{ris(lines)}") == [citation]


def test_copies_of_a_paper_fill_each_others_gaps_in_any_order():
    files = (
        ris("DO 10.1000/X"),
        medline(1, abstract="", more="LID - 10.1000/x [doi]\n"),
        ris("PM 1|M3 Retracted Publication"),
    )
    for order in (files, files[::-1]):
        (paper,), counts = read(*order)
        assert (paper.citation, paper.abstract, paper.retracted) == ("PMID:1", "A synthetic abstract.", True)
        assert (counts.retracted, counts.duplicates) == (1, 2)
    assert citations(*(medline(n, more="AID - 10.1000/x [doi]\n") for n in (1, 2))) == ["PMID:1", "PMID:2"]


def test_the_abstracts_of_a_conference_may_share_a_doi():
    titles = "One poster.", "Another poster", "ONE POSTER"
    papers, counts = read("".join(ris("DO 10.1000/supplement", title) for title in titles))
    assert ([one.title for one in papers], counts.duplicates) == (["One poster.", "Another poster"], 1)
    (paper,), _ = read(ris("DO 10.1000/x", "A title.") + ris("DO 10.1000/x", "RETRACTED: A title."))
    assert paper.retracted


def test_retractions():
    link = '<CommentsCorrections RefType="RetractionOf"><PMID>1</PMID></CommentsCorrections>'
    papers, counts = read(
        medline(1)
        + medline(2, more="PT  - Retracted Publication\n")
        + medline(3, title="RETRACTED: A title."),
        medline(4, title="Retraction of the eyelid.") + medline(5, title="Retraction Note: A title."),
        article_set(article(6, more=f"<CommentsCorrectionsList>{link}</CommentsCorrectionsList>")),
    )
    assert [one.citation for one in papers if not one.retracted] == ["PMID:4"]
    assert (counts.retracted, counts.notices) == (3, 2)


def test_a_folder_names_its_other_files_and_a_file_of_another_kind_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("To do")
    for source, reason in (
        (tmp_path, "no export"),
        (tmp_path / "notes.txt", "format PubMed"),
        (tmp_path / "x", "No such"),
    ):
        with pytest.raises(OntobnError, match=reason):
            read_papers(source)
    (tmp_path / "a.NBIB").write_text(medline(1))
    assert read_papers(tmp_path).counts[-2:] == ((), (str(tmp_path / "notes.txt"),))


def test_a_paper_with_a_pmid_takes_in_only_the_records_with_its_title():
    title = "Synthetic levels of TNF-α in a made-up cohort of three hundred adults"
    others = [
        title.replace("α", "alpha"),
        f"{title}: a study of nothing at all",
        "Another abstract",
        "A third",
    ]
    papers, counts = read(
        medline(1, title=title, more="AID - 10.1000/supplement [doi]\n"),
        "".join(ris("DO 10.1000/supplement", other) for other in others),
    )
    assert ([one.title for one in papers], counts.duplicates) == ([title, *others[2:]], 2)


def test_what_ovid_writes_after_a_record_is_no_record():
    _, counts = read(
        "".join(f"{n}.\n{ris(title=f'Title {n}')}NL  - J Synth\n\nLink to the text\n" for n in (1, 2))
    )
    assert (counts.records, counts.skipped) == (2, ())

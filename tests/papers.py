"""Synthetic records in each format that is read."""


def medline(pmid, year=2001, *, title="A synthetic title.", abstract="A synthetic abstract.", more=""):
    text = f"AB  - {abstract}\n" if abstract else ""
    return f"PMID- {pmid}\nDP  - {year} Jan\nTI  - {title}\n{text}AU  - Doe J\nTA  - J Synth\n{more}SO  - J Synth.\n\n"


def ris(lines="", title="A synthetic title."):
    """The `lines` are `TAG value`, with bars between them."""
    more = "".join(f"{line[:2]}  - {line[3:]}\n" for line in lines.split("|") if line)
    head = f"TY  - JOUR\nTI  - {title}\nAB  - A synthetic abstract.\n"
    return f"{head}AU  - Doe, Jane\nJO  - J Synth\nPY  - 2001\n{more}ER  - \n\n"


def article(
    pmid, abstract="<AbstractText>A synthetic abstract.</AbstractText>", date="<Year>2001</Year>", more=""
):
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article>\n'
        f"<Journal><JournalIssue><PubDate>{date}</PubDate></JournalIssue><Title>J Synth</Title></Journal>"
        f"<ArticleTitle>A <i>synthetic</i> title.</ArticleTitle><Abstract>{abstract}</Abstract>"
        "<AuthorList><Author><LastName>Doe</LastName><Initials>J</Initials></Author></AuthorList>"
        f"</Article>{more}</MedlineCitation></PubmedArticle>\n"
    )


def article_set(*articles, doctype='PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd"'):
    head = f'<?xml version="1.0" ?>\n<!DOCTYPE PubmedArticleSet {doctype}>\n'
    return f"{head}<PubmedArticleSet>\n{''.join(articles)}</PubmedArticleSet>\n"

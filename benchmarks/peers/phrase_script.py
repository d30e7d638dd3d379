"""Finds terms in texts with spaCy's tokeniser and PhraseMatcher, and does nothing with them.

Usage: phrase_script.py TERMS TEXTS, both with one to a line. So it parses neither an ontology nor an export.
"""

import sys
from pathlib import Path

import spacy
from spacy.matcher import PhraseMatcher

terms, texts = map(Path, sys.argv[1:])
tokenizer = spacy.blank("en").tokenizer
matcher = PhraseMatcher(tokenizer.vocab, attr="LOWER")
matcher.add("term", list(tokenizer.pipe(terms.read_text(encoding="utf-8").splitlines())))
with texts.open(encoding="utf-8") as lines:
    print(sum(len(matcher(document)) for document in tokenizer.pipe(lines)))

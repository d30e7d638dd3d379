"""The form that gives the hub's bare PMIDs their years and references."""

from collections.abc import Callable
from functools import partial

import ontobn
from ontobn.explorer.curation.forms import Apply
from ontobn.explorer.visit import Visit
from ontobn.explorer.widgets import hint, upload_many
from ontobn.files import MemoryFile
from ontobn.translators.literature.reading import SUFFIXES


def citation_form(visit: Visit, _hub: object, _selected: object, apply: Apply) -> Callable[[], None]:
    async def received(files: list[MemoryFile]) -> None:
        await apply(partial(ontobn.cite, abstracts=files))

    hint(
        "Each statement that cites only a number, such as PMID:123, gets the paper's year and reference. "
        "A year that you gave stays. In PubMed, search for the numbers, and choose Save and the format PubMed. "
        "PubMed XML and RIS will do too."
    )
    upload_many(visit, "Upload papers", SUFFIXES, received)
    return lambda: None

"""Editing a private copy of the hub, comparing years and versions, and merging hubs."""

from ontobn.explorer.curation.comparing import compare_view
from ontobn.explorer.curation.editing import curation_view
from ontobn.explorer.curation.merging import merge_view

__all__ = ["compare_view", "curation_view", "merge_view"]

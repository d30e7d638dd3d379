"""Editing a private copy of the hub, and comparing years and versions."""

from ontobn.explorer.curation.comparing import compare_view
from ontobn.explorer.curation.editing import curation_view

__all__ = ["compare_view", "curation_view"]

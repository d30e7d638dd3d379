"""Hugin's NET language."""

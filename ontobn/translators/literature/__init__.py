"""Statements from the abstracts of papers."""

"""Statements from the abstracts of papers."""

THRESHOLD = 0.3
"""The least score of a suggestion, unless the user sets another. `benchmarks.train_scorer` shows why."""

"""Causal questions: what a diagram implies, and what to adjust for."""

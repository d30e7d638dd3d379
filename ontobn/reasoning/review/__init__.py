"""Statements that a program proposes, and what a curator decides about them."""

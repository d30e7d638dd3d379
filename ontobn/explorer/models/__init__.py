"""Fitting and asking models."""

"""Questionnaires: their wording, their page, and the sheet that comes back."""

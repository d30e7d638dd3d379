"""The Review tab: suggestions from abstracts or a sheet, decided one by one."""

from ontobn.explorer.review.view import review_view, start_review

__all__ = ["review_view", "start_review"]

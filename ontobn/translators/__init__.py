"""One module for each outside form."""

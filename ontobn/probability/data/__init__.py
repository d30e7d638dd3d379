"""From the cells of a table to the states of variables."""

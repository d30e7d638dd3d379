"""Finding the products and sums that hold among the columns of past plans."""

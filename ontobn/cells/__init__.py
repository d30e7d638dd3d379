"""What the text of a cell means: blanks, numbers and dates; and expressions over columns of such cells."""

"""Reading English: sentences, the terms in them, and what they claim. Definitions and abstracts share it."""

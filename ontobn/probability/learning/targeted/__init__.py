"""Learning tables for the sake of one target."""

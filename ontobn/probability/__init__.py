"""Networks with states and tables."""

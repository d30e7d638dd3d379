"""What would happen if some variables were set."""

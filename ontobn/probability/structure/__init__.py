"""What data say about the arcs of a network."""

"""What a careful user would write with other libraries, for the same jobs."""

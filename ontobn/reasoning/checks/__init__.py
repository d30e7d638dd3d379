"""Named, graded checks of a hub."""

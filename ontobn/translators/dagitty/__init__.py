"""DAGitty's graph language."""

"""Dynamic networks: following patients from one time slice to the next (Charitos and others)."""

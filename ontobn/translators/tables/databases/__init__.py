"""Cases in a database: counted there, or fetched a chunk at a time."""

"""The web application: widgets over the Python API."""

"""The Python API. Each function does what its command does, and returns values, not text."""

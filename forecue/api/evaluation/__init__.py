"""The evaluations, on the caller's own files or on the store."""

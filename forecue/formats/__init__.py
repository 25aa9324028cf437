"""Readers and writers for the files that users have."""

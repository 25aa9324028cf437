"""Reads any table, as people really save it."""

"""Runs a session: its inputs, its decisions and its log."""

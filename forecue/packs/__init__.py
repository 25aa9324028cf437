"""Loads, checks and authors scenario packs."""

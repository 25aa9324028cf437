"""Erasure, retention and pseudonyms."""

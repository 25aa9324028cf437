"""Evaluations as people read them: tables for the terminal, and one HTML file with plots."""

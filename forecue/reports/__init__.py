"""Draws charts, and renders reports for the terminal and as HTML."""

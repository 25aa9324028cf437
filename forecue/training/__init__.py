"""Fits the models, and studies risk."""

"""The learned models."""

"""Cross-validation of risk models."""

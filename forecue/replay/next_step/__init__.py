"""F1 of next-step prediction, by cross-validation."""

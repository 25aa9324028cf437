"""F1 of recognition, against labels."""

"""Training the reader of conversations on labelled sessions."""

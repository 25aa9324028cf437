"""What the DG-RNN paper compares its model with."""

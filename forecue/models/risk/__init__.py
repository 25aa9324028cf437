"""Risk from the health record: DG-RNN and its baselines."""

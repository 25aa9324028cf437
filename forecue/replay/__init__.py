"""Re-running recordings, and measuring how well forecue did on them."""

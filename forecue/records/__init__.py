"""Health records as pure values: codes, events, histories and cohorts."""

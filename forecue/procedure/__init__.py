"""The domain: events, scenarios, recognition, state and advice. No clock, disk or model."""

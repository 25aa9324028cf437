"""The SQL event store."""

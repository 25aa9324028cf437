"""The session engine, and the workers that feed it."""

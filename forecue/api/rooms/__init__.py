"""Live sessions: opening a room, and running several at once."""

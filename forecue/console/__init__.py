"""The instructor's console in the browser."""

"""The learned reader of a conversation: its network, and how it runs without torch."""

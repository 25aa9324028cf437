"""The anticipator: which action comes next, learned from a graph of observed procedures."""

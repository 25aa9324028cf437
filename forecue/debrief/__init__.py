"""The debrief: what a team did against the guideline, its grades, and its export."""

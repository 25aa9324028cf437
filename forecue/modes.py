"""Who may see advice and risk while a session runs. Its debrief shows them in every mode."""

from forecue.procedure.values import Mode


def shows_advice(mode: Mode, *, instructor: bool = False) -> bool:
    """Whether the team, or else the instructor, may see them."""
    return mode == "coach" or (mode == "silent" and instructor)

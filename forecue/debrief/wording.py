"""How the debrief writes times, names and verdicts. A tone is a class of ``theme.css``."""

from datetime import datetime

PHASES = {
    "pulse": "pulse",
    "arrest": "cardiac arrest",
    "shockable": "shockable rhythm",
    "non_shockable": "non-shockable rhythm",
    "rosc": "return of circulation",
}
OPPOSITES = {"no_pulse": "Pulse present", "unresponsive": "Responsive", "apnoea": "Breathing"}

# Silence proves nothing, so no word here says that a step was not done.
BADGES = {
    "met": ("In time", "good"),
    "late": ("Heard late", "warn"),
    "early": ("Too soon", "bad"),
    "order": ("Out of order", "bad"),
    "indication": ("Against its indication", "bad"),
    "dose": ("Wrong dose", "bad"),
    "route": ("Wrong route", "bad"),
    "critical": ("Critical", "bad"),
    "unsure": ("Unsure", "warn"),
    "unknown": ("Not judged", ""),
    "heard": ("Heard", "good"),
    "flagged": ("Heard, to discuss", "bad"),
    "ordered": ("Never confirmed", "info"),
    "not_heard": ("Not heard", "warn"),
    "not_called_for": ("Not called for", ""),
}
QUESTIONS = {
    "indication": "Was it done against its indication?",
    "route": "Did it go by the wrong route?",
    "dose": "Was the dose wrong?",
    "order": "Did it come too early?",
    "early": "Was it repeated too soon?",
    "unsure": "Was it done?",
    "late": "Was it late?",
    "not_heard": "Was it left out?",
}
SCORES = {0: "Not observed", 1: "Needs improvement", 2: "Meets expectations"}


def clock(time_s: float) -> str:
    minutes, seconds = divmod(int(time_s), 60)
    return f"{minutes}:{seconds:02}"


def when(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"


def capital(text: str) -> str:
    """Unlike ``str.capitalize``, this leaves "IV access" and "12-lead ECG" as they are."""
    return text[:1].upper() + text[1:]

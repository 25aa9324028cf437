"""The console's routers. ``guard`` keeps each of their paths for the instructor."""

from forecue.console import cohorts, debriefs, grading, login, packs

ROUTERS = [
    login.router,
    packs.router,
    cohorts.router,
    grading.router,
    debriefs.router,  # last: its page takes any other path under /sessions/
]

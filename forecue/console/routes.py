"""The console's routers. ``guard`` keeps each of their paths for the instructor."""

from forecue.console import (
    cohorts,
    corrections,
    data,
    debriefs,
    display,
    grading,
    live,
    login,
    packs,
    progress,
    risk_model,
    sessions,
    start,
)

ROUTERS = [
    login.router,
    start.router,
    progress.router,
    live.router,
    display.router,
    sessions.router,
    data.router,
    risk_model.router,
    packs.router,
    cohorts.router,
    grading.router,
    corrections.router,
    debriefs.router,  # last: its page takes any other path under /sessions/
]

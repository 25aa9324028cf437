"""The console's routers. ``rights`` says who may reach each of their paths."""

from forecue.console import (
    account_pages,
    blind_sheets,
    cohorts,
    corrections,
    data,
    debriefs,
    display,
    grading,
    live,
    login,
    packs,
    patients,
    progress,
    risk_model,
    sessions,
    start,
)

ROUTERS = [
    login.router,
    account_pages.router,
    blind_sheets.router,
    start.router,
    progress.router,
    live.router,
    display.router,
    sessions.router,
    data.router,
    patients.router,
    risk_model.router,
    packs.router,
    cohorts.router,
    grading.router,
    corrections.router,
    debriefs.router,  # last: its page takes any other path under /sessions/
]

"""The console's routers. ``guard`` keeps each of their paths for the instructor."""

from forecue.console import login, packs

ROUTERS = [
    login.router,
    packs.router,
]

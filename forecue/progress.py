"""How slow work tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[float, float | None], None]  # how much is done, and of how much if known

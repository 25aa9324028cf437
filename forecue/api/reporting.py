"""How a use case tells its caller what it is doing, and what went wrong."""

import logging
import traceback
import warnings
from contextlib import AbstractContextManager, nullcontext

from forecue.errors import ForecueError
from forecue.progress import Progress


class Reporter:
    """Python's own, which only warns. The terminal and the console's jobs show more."""

    def begin(self, stage: str) -> None:
        """Name the step that starts now."""

    def progress(self, title: str) -> AbstractContextManager[Progress]:
        """Follow work that can be slow. Nothing is shown until it first reports."""
        return nullcontext(lambda *_: None)

    def inform(self, text: str) -> None:
        """Say something that matters only to someone who is waiting."""

    def warn(self, text: str) -> None:
        warnings.warn(text, stacklevel=2)


def explained(error: Exception) -> str:
    """Return what to tell the user. The log gets no message, as one can quote what was said."""
    if isinstance(error, ForecueError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"The system refused: {error.strerror}."
    place = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__name__).error("%s%s", place, type(error).__name__)
    return f"forecue met a fault of its own ({type(error).__name__}). Its terminal shows where."

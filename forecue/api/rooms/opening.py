"""Starts to listen to a room, for the terminal and for the console."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from forecue.engine.feeds import Feed
from forecue.engine.listening import LiveSession, resumed_at
from forecue.procedure.events import StartRequested
from forecue.speech.listener import Listener
from forecue.speech.microphone import Microphone
from forecue.speech.recognizers import Recognizer


@contextmanager
def open_room(
    feed: Feed,
    start: StartRequested | None,
    microphone: Microphone,
    load_recognizer: Callable[[], Recognizer],
    save_to: Path | None,
) -> Iterator[tuple[LiveSession, Listener]]:
    """Yield a session that has begun or, with no ``start``, one that has been resumed.

    ``save_to`` is given only if all in the room agreed to the sound being kept.
    """
    if start and save_to:
        agreed = start.attendance.model_copy(update={"consent": True})
        start = start.model_copy(update={"attendance": agreed})
    listener = Listener(
        microphone, load_recognizer, start_s=resumed_at(feed.events), save_to=save_to
    )
    with ExitStack() as parts:
        try:
            live = LiveSession(parts.enter_context(listener), feed)
            live.begin(start)
        except BaseException:
            parts.close()  # first, as Windows removes no file that is open
            if start and save_to:  # no session will refer to its sound, so none could erase it
                save_to.unlink(missing_ok=True)
            raise
        yield live, listener

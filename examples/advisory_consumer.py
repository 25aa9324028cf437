"""Print the advice that stands in one room, each time that it changes, until the session ends.

    python examples/advisory_consumer.py room-1

FORECUE_KAFKA names the broker.
"""

import sys

from forecue.procedure.events import AdvisoryClosed, SessionEnded
from forecue.streams import Output, Subscriber

standing: dict[tuple[str, str], str] = {}

# With its history, a display that starts late still learns what stands.
with Subscriber(session=sys.argv[1], history=True) as subscriber:
    for output in subscriber:
        if not isinstance(output, Output):
            continue
        event = output.event
        if isinstance(event, SessionEnded):
            break
        if advisory := output.advice():  # never stale advice, or that of an exam
            standing[advisory.concept, advisory.kind] = advisory.text
        elif not (
            isinstance(event, AdvisoryClosed) and standing.pop((event.concept, event.kind), None)
        ):
            continue
        print(" | ".join(standing.values()) or "(no advice)", flush=True)

"""Report what a manikin senses to a session that is already running.

    printf 'compressions\\nshock 200\\n' | python examples/manikin_feed.py room-1

Each line is a concept, and for a shock its joules. FORECUE_KAFKA names the broker.
"""

import sys

from forecue.procedure.events import ActionReported
from forecue.procedure.values import Dose
from forecue.streams import Publisher

session = sys.argv[1]

with Publisher(topic="actions", origin="manikin") as publisher:
    for concept, *joules in filter(None, map(str.split, sys.stdin)):
        dose = Dose(amount=float(joules[0]), unit="J") if joules else None
        action = ActionReported(time_s=0, concept=concept, dose=dose, evidence="manikin")
        # The manikin does not know the session's clock, so the worker times each action.
        publisher.send(session, action, now=True)

"""A room with two senders, on different topics, that both number their messages from 0."""

from forecue.engine.session import Session
from forecue.procedure.events import ActionReported, Input, SessionStarted, StartRequested
from tests.engine.recordings import comparable, models, recordings

MICROPHONE, MANIKIN = "microphone", "manikin"
TOPICS = "transcripts", "actions"
SENSED = "compressions", "pads", "bag_mask", "shock", "pulse_check"


class Room:
    def __init__(self, id_, chance):
        self.id = id_
        self.topics = dict(zip((MICROPHONE, MANIKIN), chance.sample(TOPICS, 2), strict=True))
        self._chance = chance
        self._script = chance.choice(list(recordings().values())).messages
        self._sent = {MICROPHONE: [], MANIKIN: []}

    @property
    def has_ended(self):
        return len(self._sent[MICROPHONE]) == len(self._script)

    def next_message(self):
        """Return its sender, its id and the message."""
        origin, message = MICROPHONE, self._script[len(self._sent[MICROPHONE])]
        if self._chance.random() < 0.25:
            time_s, sensed = getattr(message, "time_s", 0), self._chance.choice(SENSED)
            origin, message = MANIKIN, ActionReported(time_s=time_s, concept=sensed)
        self._sent[origin].append(message)
        return origin, str(len(self._sent[origin]) - 1), message

    def is_stored_in(self, log):
        return len(self._taken(log.read(self.id).events)) >= sum(map(len, self._sent.values()))

    def check(self, events):
        """Each sender's messages count once and in order, and lead to what they do in process."""
        taken = self._taken(events)
        sensed = [each for each in taken if isinstance(each, ActionReported)]
        heard = [each for each in taken if not isinstance(each, ActionReported)]
        assert {MICROPHONE: heard, MANIKIN: sensed} == self._sent, f"the inputs of {self.id} differ"
        session = Session(self.id, models())
        embedded = [record.event for message in taken for record in session.handle(message)]
        assert comparable(events) == comparable(embedded), f"the log of {self.id} differs"

    def _taken(self, events):
        start = self._script[0]
        messages = (start if isinstance(event, SessionStarted) else event for event in events)
        return [each for each in messages if isinstance(each, StartRequested | Input)]

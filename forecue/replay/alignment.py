"""Put a device's log on a recording's clock, by the shocks and bouts that both have."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

from forecue.engine.in_memory import with_end
from forecue.formats.devices.log import DeviceLog
from forecue.procedure.events import (
    ActionReported,
    CompressionsChanged,
    Input,
    InputUnderstood,
    SessionEnded,
    SpeechHeard,
)
from forecue.procedure.scenario import Scenario
from forecue.understanding.conversation import Conversation
from forecue.understanding.labels import read_label

_SAME_SHOCK_S = 15  # between a shock and the words about it
_GRID_S = 0.1
_MOST_LANDMARKS = 100  # of each kind
_SPOKEN_S = 8  # how far words may lie from their act
_HEARD_S = 3  # and a bout's sound from its log
_CLOSE_SECOND = 0.97


@dataclass(frozen=True, slots=True)
class Landmarks:
    """The times in a recording that a device would have logged too."""

    shocks: list[SpeechHeard | ActionReported] = field(default_factory=list)  # what tells of each
    told_starts: list[float] = field(default_factory=list)  # of compressions
    starts: list[float] = field(default_factory=list)  # of bouts that were measured
    stops: list[float] = field(default_factory=list)

    def note(self, meant: InputUnderstood, line: SpeechHeard | ActionReported) -> None:
        done = {m.concept for m in meant.mentions if m.status == "done" and m.note != "recap"}
        echo = meant.spoken and any(is_same_shock(line, last) for last in self.shocks[-1:])
        if "shock" in done and not echo:
            self.shocks.append(line)
        if "compressions" in done and not any(
            line.time_s - last_s <= _SPOKEN_S for last_s in self.told_starts[-1:]
        ):
            self.told_starts.append(line.time_s)


def is_same_shock(one: Input, other: Input) -> bool:
    return abs(one.time_s - other.time_s) <= _SAME_SHOCK_S


def landmarks_of(scenario: Scenario, inputs: Iterable[Input]) -> Landmarks:
    conversation, marks = Conversation(scenario), Landmarks()
    for each in inputs:
        if isinstance(each, CompressionsChanged):
            (marks.starts if each.state == "started" else marks.stops).append(each.time_s)
        elif isinstance(each, ActionReported):
            marks.note(read_label(scenario, each), each)
        elif isinstance(each, SpeechHeard):
            marks.note(conversation.hear(each), each)
    return marks


def likely_shifts(log: DeviceLog, marks: Landmarks) -> list[float]:
    """Return the seconds to add to the log's times: none, one, or two that fit as well.

    Each pair of like landmarks votes for the shifts that would bring the two together.
    """
    starts, stops = [b.start_s for b in log.bouts], [b.end_s for b in log.bouts]
    kinds = (
        (
            [told.time_s for told in marks.shocks],
            [shock.time_s for shock in log.shocks],
            3,
            _SPOKEN_S,
        ),
        (marks.starts, starts, 1.5, _HEARD_S),
        (marks.stops, stops, 1.5, _HEARD_S),
        (marks.told_starts, starts, 0.5, _SPOKEN_S),
        (marks.told_starts[:1], starts[:1], 0.5, _SPOKEN_S),
    )
    votes: dict[int, float] = defaultdict(float)
    for ours, theirs, weight, within_s in kinds:
        reach = round(within_s / _GRID_S)
        shares = [(off, weight * (1 - (off / reach) ** 2)) for off in range(1 - reach, reach)]
        for our_s, their_s in product(ours[:_MOST_LANDMARKS], theirs[:_MOST_LANDMARKS]):
            exact = round((our_s - their_s) / _GRID_S)
            for off, share in shares:
                votes[exact + off] += share
    if not votes:
        return []
    best = max(votes, key=votes.__getitem__)
    apart = (at for at in votes if abs(at - best) * _GRID_S > _SPOKEN_S)
    second = max(apart, key=votes.__getitem__, default=None)
    tied = [second] if second is not None and votes[second] >= _CLOSE_SECOND * votes[best] else []
    return [round(at * _GRID_S, 1) for at in (best, *tied)]


def joined(
    inputs: Sequence[Input], log: DeviceLog, shift_s: float = 0, told_shocks: Sequence[Input] = ()
) -> list[Input]:
    """Return one session's inputs. The log's bouts and shocks replace the recording's own."""
    turns: list[tuple[float, Input]] = [(each.time_s, each) for each in log.changes(shift_s)]
    replaced: list[Input] = []
    for shock in log.reported_shocks(shift_s):
        # It goes before the words about it, which then add nothing to the timeline.
        same = [each for each in told_shocks if is_same_shock(each, shock)]
        turns.append((min(each.time_s for each in (shock, *same)), shock))
        replaced += (each for each in same if isinstance(each, ActionReported))
    for each in inputs:
        outranked = each in replaced or (log.bouts and isinstance(each, CompressionsChanged))
        if not (outranked or isinstance(each, SessionEnded)):
            turns.append((each.time_s, each))
    ordered = [each for _, each in sorted(turns, key=lambda turn: turn[0])]
    end_s = max(with_end(each)[-1].time_s for each in (inputs, ordered))
    return [*ordered, SessionEnded(time_s=end_s)]

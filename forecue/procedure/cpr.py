"""The quality of CPR: the share of an arrest spent compressing, the rate, and the pauses."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from forecue.procedure.bounds import Bounds
from forecue.procedure.circulation import SIGNS_OF_ARREST
from forecue.procedure.events import (
    AnyEvent,
    CompressionsChanged,
    CprSource,
    InputUnderstood,
    Mention,
    MicrophoneChanged,
)
from forecue.procedure.state import Procedure
from forecue.procedure.traces import Step
from forecue.procedure.values import Value

LONGEST_PAUSE_S = 300  # a longer gap lies between two arrests

_SPOKEN_WITHIN_S = 5  # of the pause in which a shock was given or a pulse found
_LEAST_HEARD = 0.2  # of an arrest. With less, the microphone is taken to have missed the rest.


class Bout(Value):
    start_s: float
    end_s: float
    rate: float | None = None  # a minute
    depth_mm: float | None = None

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s


class Pause(Value):
    start_s: float
    length_s: float

    def distance_s(self, time_s: float) -> float:
        return max(0, self.start_s - time_s, time_s - self.start_s - self.length_s)


class ShockPause(Value):
    """The seconds without compressions on each side of a shock. None where it is not known."""

    time_s: float
    before_s: float | None
    after_s: float | None


class Cpr(Value):
    source: CprSource
    device: str | None
    fraction: float  # from the first compression to the last, less any time with a pulse
    bouts: tuple[Bout, ...]
    rate: float | None
    depth_mm: float | None
    longest_pause: Pause | None
    shocks: tuple[ShockPause, ...]


class _Span(NamedTuple):
    start_s: float
    end_s: float


def as_evidence(state: Procedure, change: CompressionsChanged) -> InputUnderstood:
    """Return what a bout's start tells. A sound alone begins no arrest that nobody expects."""
    patient, heard = state.patient, change.source == "microphone"
    expected = patient.in_arrest or (patient.expects_arrest and patient.phase == "pulse")
    counts = change.state == "started" and (expected or not heard)
    done = Mention(concept="compressions", status="done")
    return InputUnderstood(
        time_s=change.time_s,
        evidence="(the sound of compressions)" if heard else f"({change.device or 'device'} log)",
        mentions=(done,) if counts and done.concept in state.scenario.concepts else (),
    )


def measure_cpr(events: Sequence[AnyEvent], bounds: Bounds, done: Sequence[Step]) -> Cpr | None:
    """Return None where compressions were not measured. A device outranks the microphone."""
    changes = [event for event in events if isinstance(event, CompressionsChanged)]
    changes = [each for each in changes if each.source == "device"] or changes
    if not changes:
        return None
    last_s = max(event.time_s for event in events)
    bouts = tuple(_bouts(changes, bounds.start_s, min(last_s, bounds.end_s or last_s)))
    if not bouts:
        return None
    heard = changes[0].source == "microphone"
    deaf = list(_deaf_spans(events, last_s)) if heard else []
    gaps = [Pause(start_s=a.end_s, length_s=_since(a.end_s, b.start_s)) for a, b in pairwise(bouts)]
    pauses = [gap for gap in gaps if _is_in_an_arrest(gap, done) and not _overlaps(gap, deaf)]
    compressing_s = sum(bout.length_s for bout in bouts)
    arrest_s = compressing_s + sum(pause.length_s for pause in pauses)
    if heard and compressing_s < _LEAST_HEARD * max(arrest_s, _arrest_as_told_s(done)):
        return None
    shocks = (step.start_s for step in done if step.action == "shock")
    return Cpr(
        source=changes[0].source,
        device=changes[0].device,
        fraction=round(compressing_s / arrest_s, 3),
        bouts=bouts,
        rate=_mean((bout.rate, bout.length_s) for bout in bouts),
        depth_mm=_mean((bout.depth_mm, bout.length_s) for bout in bouts),
        longest_pause=max(pauses, key=lambda pause: pause.length_s, default=None),
        shocks=tuple(_around(time_s, bouts, gaps, pauses) for time_s in shocks),
    )


def _bouts(changes: Iterable[CompressionsChanged], from_s: float, to_s: float) -> Iterator[Bout]:
    """Pair each start with its stop, within the scenario. One that has none runs to the end."""
    start_s = None
    for change in sorted(changes, key=lambda each: each.time_s):
        if change.state == "started":
            start_s = max(change.time_s, from_s) if start_s is None else start_s
        elif start_s is not None:
            if (end_s := min(change.time_s, to_s)) > start_s:
                yield Bout(start_s=start_s, end_s=end_s, rate=change.rate, depth_mm=change.depth_mm)
            start_s = None
    if start_s is not None and start_s < to_s:
        yield Bout(start_s=start_s, end_s=to_s)


def _deaf_spans(events: Iterable[AnyEvent], last_s: float) -> Iterator[_Span]:
    changes = (event for event in events if isinstance(event, MicrophoneChanged))
    since_s = None
    for change in sorted(changes, key=lambda each: each.time_s):
        if change.state in ("paused", "unplugged", "silent") and since_s is None:
            since_s = change.time_s
        elif change.state in ("resumed", "restored") and since_s is not None:
            yield _Span(since_s, change.time_s)
            since_s = None
    if since_s is not None:
        yield _Span(since_s, last_s)


def _overlaps(gap: Pause, spans: Iterable[_Span]) -> bool:
    return any(
        start_s < gap.start_s + gap.length_s and gap.start_s < end_s for start_s, end_s in spans
    )


def _is_in_an_arrest(gap: Pause, done: Iterable[Step]) -> bool:
    pulses = (step.start_s for step in done if step.action == "rosc")
    return gap.length_s <= LONGEST_PAUSE_S and all(
        gap.distance_s(time_s) > _SPOKEN_WITHIN_S for time_s in pulses
    )


def _arrest_as_told_s(done: Iterable[Step]) -> float:
    """Add up the time from each sign of arrest to the next, or to the pulse that ends it."""
    signs = [step for step in done if step.action in (*SIGNS_OF_ARREST, "shock", "rosc")]
    return sum(b.start_s - a.start_s for a, b in pairwise(signs) if a.action != "rosc")


def _around(
    time_s: float, bouts: Sequence[Bout], gaps: Sequence[Pause], pauses: Sequence[Pause]
) -> ShockPause:
    before_s = after_s = None
    gap = min(gaps, key=lambda each: each.distance_s(time_s), default=None)
    if time_s <= bouts[0].start_s:
        after_s = _since(time_s, bouts[0].start_s)
    elif time_s >= bouts[-1].end_s:
        before_s = _since(bouts[-1].end_s, time_s)
    elif gap and gap in pauses and gap.distance_s(time_s) <= _SPOKEN_WITHIN_S:
        before_s = min(max(0, _since(gap.start_s, time_s)), gap.length_s)
        after_s = _since(before_s, gap.length_s)
    before_s, after_s = (None if s and s > LONGEST_PAUSE_S else s for s in (before_s, after_s))
    return ShockPause(time_s=time_s, before_s=before_s, after_s=after_s)


def _since(start_s: float, end_s: float) -> float:
    return round(end_s - start_s, 2)


def _mean(weighted: Iterable[tuple[float | None, float]]) -> float | None:
    known = [(value, weight) for value, weight in weighted if value is not None]
    total = sum(weight for _, weight in known)
    return round(sum(value * weight for value, weight in known) / total, 1) if known else None

"""Says a few phrases to a pack, to show its author what follows. Nothing is stored."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from forecue.errors import ForecueError
from forecue.procedure.decisions import ENGINE_VERSION, decide
from forecue.procedure.events import (
    AdvisoryIssued,
    AdvisoryWithheld,
    AnyEvent,
    ClockTicked,
    Mention,
    Options,
    SessionStarted,
    SpeechHeard,
)
from forecue.procedure.scenario import Scenario
from forecue.procedure.state import begin
from forecue.procedure.summary import summarise
from forecue.procedure.values import Value
from forecue.understanding.conversation import Conversation

MAX_PHRASES = 100
MAX_PHRASE = 500
APART_S = 15
AFTERWARDS_S = 30 * 60  # how long the timers run on after the last phrase

_NOTES = {
    "unsure": "unsure whether it was done",
    "allergy": "an allergy",
    "earlier": "given earlier",
}
_TIMED = re.compile(r"(\d{1,3}):([0-5]\d)\s+(.+)")


class Turn(Value):
    """A phrase, and what followed until the next one."""

    time_s: float
    text: str
    found: tuple[Mention, ...]
    ticks: tuple[str, ...]
    advice: tuple[AdvisoryIssued | AdvisoryWithheld, ...]

    def lines(self) -> Iterator[tuple[str, str]]:
        for each in self.found:
            named = f"{each.concept} {each.dose}" if each.dose else each.concept
            yield "hears", f"{named}: {_NOTES.get(each.note or '', each.status)}"
        if not (self.found or self.ticks):
            yield "hears", "no concept. Add these words to one's phrases."
        for text in self.ticks:
            yield "ticks", text
        for advice in self.advice:
            wait_s = advice.time_s - self.time_s
            when = f"after {wait_s:g} s" if wait_s else "at once"
            if isinstance(advice, AdvisoryIssued):
                yield "advises", f"{advice.text} ({when}: {advice.why})"
            else:
                yield "withholds", f"{advice.concept} ({when}, by the rule {advice.rule})"


def rehearse(scenario: Scenario, phrases: Sequence[str]) -> list[Turn]:
    """A phrase may start with its time, as in ``5:00 Second dose is in``. The model is left out."""
    speech = list(_timed(phrases))
    started = SessionStarted(
        time_s=0,
        scenario=scenario,
        options=Options(),
        engine=ENGINE_VERSION,
        model="none",
        started_at=datetime.now(UTC),
    )
    state, turns = begin(started), []
    log: list[AnyEvent] = [started]
    ticked: set[int] = set()
    conversation = Conversation(scenario)
    ends_s = [*(each.time_s for each in speech[1:]), speech[-1].time_s + AFTERWARDS_S]
    for heard, end_s in zip(speech, ends_s, strict=True):
        understood, first = conversation.hear(heard, child=state.size.group != "adult"), len(log)
        for given in (heard, understood, ClockTicked(time_s=end_s)):
            decided, state = decide(state, given)
            log += (given, *decided)
        checklist = summarise("rehearsal", log).checklist
        new = [i for i, item in enumerate(checklist) if item.time_s is not None and i not in ticked]
        ticked.update(new)
        advice = [e for e in log[first:] if isinstance(e, AdvisoryIssued | AdvisoryWithheld)]
        # Advice that comes back unchanged tells the author nothing new.
        firsts = {(e.type, e.concept, e.kind): e for e in reversed(advice)}
        turns.append(
            Turn(
                time_s=heard.time_s,
                text=heard.text,
                found=understood.mentions,
                ticks=tuple(checklist[i].text for i in new),
                advice=tuple(e for e in advice if firsts[e.type, e.concept, e.kind] is e),
            )
        )
    return turns


def _timed(phrases: Sequence[str]) -> Iterator[SpeechHeard]:
    said = [phrase.strip() for phrase in phrases if phrase.strip()]
    if not 0 < len(said) <= MAX_PHRASES or max(map(len, said)) > MAX_PHRASE:
        raise ForecueError(f"Give 1 to {MAX_PHRASES} phrases, of up to {MAX_PHRASE} characters.")
    time_s = -APART_S
    for text in said:
        earlier_s, time_s = time_s, time_s + APART_S
        if timed := _TIMED.fullmatch(text):
            time_s, text = 60 * int(timed[1]) + int(timed[2]), timed[3]
        if time_s < earlier_s:
            raise ForecueError(f"{text!r} comes before the phrase above it. Put them in order.")
        yield SpeechHeard(time_s=time_s, text=text.encode(errors="replace").decode())

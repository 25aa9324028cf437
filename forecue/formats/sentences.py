"""Turns a transcript's cues into utterances: who spoke, and whole sentences.

Captions are cut to fit a screen. "We are not going to" and "give the amiodarone yet" mean the
opposite when each is heard alone.
"""

import re

from forecue.formats.entries import TimedEntry
from forecue.formats.speakers import split_names

_MAX_GAP_S = 1.0
_MAX_SENTENCE_S = 30.0
_MAX_CUES = 12
_PUNCTUATED_SHARE = 0.15  # of cues that end a sentence, below which a missing stop means nothing

_FULL_STOP = re.compile(r"(?<!\.\.)(?<!\bDr)(?<!\bMr)(?<!\bMrs)[.?!][\"'\u201d\u2019)\]]*$")
_UNFINISHED = re.compile(
    r"(?:,|n['\u2019]t|\b(?:a|an|the|to|of|for|with|and|or|but|if|when|not|any|some|another|is|"
    r"give|giving|Dr\.|Mrs?\.))$",
    re.IGNORECASE,
)
_ALWAYS_CAPITALISED = re.compile(r"\d|I\b|[A-Z]{2}")


def as_utterances(entries: list[TimedEntry]) -> list[TimedEntry]:
    """Return one session's entries, in order of time. Actions pass through as they are."""
    if not any(map(_is_speech, entries)):
        return entries
    return _joined(_with_speakers(entries))


def _is_speech(entry: TimedEntry) -> bool:
    return bool(entry.text) and not entry.action


def _with_speakers(entries: list[TimedEntry]) -> list[TimedEntry]:
    named = list(entries)
    places = [at for at, entry in enumerate(entries) if _is_speech(entry) and not entry.actor]
    splits = split_names([entries[at].text for at in places])
    for at, (speaker, text) in zip(places, splits, strict=True):
        named[at] = entries[at]._replace(actor=speaker, text=text)
    return named


def _joined(entries: list[TimedEntry]) -> list[TimedEntry]:
    """Join only the cues that are seen to end in a full stop together."""
    speech = {at: entry for at, entry in enumerate(entries) if _is_speech(entry)}
    stops = {at for at, entry in speech.items() if _FULL_STOP.search(entry.text)}
    if len(stops) < _PUNCTUATED_SHARE * len(speech):
        return entries
    joined = dict(enumerate(entries))
    unfinished: dict[str, list[int]] = {}  # by speaker, since another may cut in
    speaker = ""
    for at, entry in speech.items():
        speaker = entry.actor or speaker  # many tools name only the first cue of a turn
        places = unfinished.pop(speaker, [])
        if places and not _continues([speech[each] for each in places], entry):
            places = []
        places.append(at)
        if at not in stops:
            unfinished[speaker] = places
        elif len(places) > 1:
            text = " ".join(joined.pop(each).text for each in places)
            joined[places[0]] = speech[places[0]]._replace(text=text, end_s=entry.end_s)
    return [joined[at] for at in sorted(joined)]


def _continues(cues: list[TimedEntry], entry: TimedEntry) -> bool:
    last = cues[-1]
    if last.end_s is None or entry.start_s - last.end_s > _MAX_GAP_S:
        return False
    if len(cues) >= _MAX_CUES or entry.start_s - cues[0].start_s > _MAX_SENTENCE_S:
        return False
    opening = entry.text.lstrip(".\u2026\"' ")
    if opening[:1].islower() or _UNFINISHED.search(last.text):
        return True
    # "CPR started" may open a sentence. It goes on with one whose cue was cut for length.
    return len(last.text.split()) > 3 and _ALWAYS_CAPITALISED.match(opening) is not None

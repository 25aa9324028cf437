"""What transcription tools export besides subtitles: text with times in it, and JSON."""

import json
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.entries import TimedEntry
from forecue.formats.speakers import is_capitalised
from forecue.tables.files import read_text_lines, readable, stem_of, suffix_of, tidy

_TIME = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d{1,6})?"
# Otter and Teams write "Ann  0:02", Zoom "[Ann] 14:05:02", and Rev "Ann (00:02):".
_ABOVE_TEXT = re.compile(
    rf"(?:(?P<name>[^\s:;|][^\t:;|]{{0,80}}?)(?<![\s,])(?P<gap>\s{{1,20}}))?"
    rf"[(\[]?(?P<start>{_TIME})(?P<bracket>[)\]])?:?"
)
# Whisper prints "[00:02.000 --> 00:05.000] text", and others "00:00:02 Ann: text".
_BEFORE_TEXT = re.compile(
    rf"[(\[]?(?P<start>{_TIME})(?: ?(?:-->|-) ?(?P<end>{_TIME}))?[)\]]? +(?:- )?(?P<text>[^\t]+)"
)
_FOOTER = re.compile(r"Transcribed by \S*otter\.ai|.{1,80} (?:started|stopped) transcription")
_TITLE_LINES = 20
_HOUR = 3600


def is_timed_text(lines: list[str]) -> bool:
    """Tell from a file's first lines whether it is a transcript, and not a table."""
    return _has_times_above(lines) or _has_times_before(lines)


def read_timed_text(path: Path) -> list[TimedEntry]:
    lines = _document_lines(path) if suffix_of(path) == ".docx" else read_text_lines(path)
    above = _has_times_above(lines)
    session = stem_of(path)
    turns: list[tuple[TimedEntry, list[str]]] = []
    for at, text in enumerate(map(str.strip, lines)):
        if above and (found := _heading_at(lines, at)):
            speaker = tidy(found["name"] or "").strip("[]")
            turns.append((TimedEntry(at + 1, session, _seconds(found["start"]), actor=speaker), []))
        elif not above and (found := _BEFORE_TEXT.fullmatch(text)):
            end = _seconds(found["end"]) if found["end"] else None
            entry = TimedEntry(at + 1, session, _seconds(found["start"]), end)
            turns.append((entry, [found["text"]]))
        elif turns and text and not _FOOTER.fullmatch(text):
            turns[-1][1].append(text)
    if not turns[-1][1]:
        cause = "the last time has no text. Delete it, or copy the file again if it is cut off."
        raise FileError(path, cause, line=turns[-1][0].line)
    entries = [entry._replace(text=tidy(" ".join(rows))) for entry, rows in turns if rows]
    return _from_first_line(entries) if entries[0].start_s >= _HOUR else entries


def _document_lines(path: Path) -> list[str]:
    from forecue.tables.documents import read_document_lines

    if not is_timed_text(lines := read_document_lines(path)):
        cause = 'this is not a transcript with a line such as "Ann  0:02" above each turn. '
        raise FileError(path, cause + "Export it again as WebVTT.")
    return lines


def _has_times_above(lines: list[str]) -> bool:
    filled = islice((at for at, text in enumerate(lines) if text.strip()), 2 * _TITLE_LINES)
    headings = [_heading_at(lines, at) is not None for at in filled]
    with_text = sum(this and not following for this, following in pairwise(headings))
    return any(headings[:_TITLE_LINES]) and with_text >= sum(headings) / 2


def _has_times_before(lines: list[str]) -> bool:
    filled = list(islice(filter(None, map(str.strip, lines)), _TITLE_LINES))
    timed = [found for text in filled if (found := _BEFORE_TEXT.fullmatch(text))]
    return sum(found["text"][0] not in ",;|" for found in timed) > len(filled) / 2


def _heading_at(lines: list[str], at: int) -> re.Match[str] | None:
    found = _ABOVE_TEXT.fullmatch(lines[at].strip())
    if not found or not found["name"] or found["name"].endswith("]"):
        return found
    # "Adrenaline given at 2:50" is speech.
    opens_block = at == 0 or not lines[at - 1].strip()
    marked = found["bracket"] or len(found["gap"]) > 1
    return found if marked or (opens_block and is_capitalised(found["name"])) else None


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**power for power, part in enumerate(parts)), 6)


def _from_first_line(entries: list[TimedEntry]) -> list[TimedEntry]:
    """Count times of day from the first, past midnight too."""

    def since(time_s: float) -> float:
        return round((time_s - entries[0].start_s + _HOUR) % (24 * _HOUR) - _HOUR, 6)

    return [e._replace(start_s=since(e.start_s), end_s=e.end_s and since(e.end_s)) for e in entries]


def read_json_transcript(path: Path) -> Iterator[TimedEntry]:
    """Read the JSON of Whisper, WhisperX, whisper.cpp or the Transformers pipeline."""
    session = stem_of(path)
    for number, segment in enumerate(_segments(path), 1):
        if not (spoken := _timed_text(segment)):
            cause = f"segment {number} lacks its text or its start in seconds. Export it again."
            raise FileError(path, cause)
        start, end, text, speaker = spoken
        if text := tidy(readable(text)):
            yield TimedEntry(None, session, start, end, text=text, actor=tidy(readable(speaker)))


def _segments(path: Path) -> list[object]:
    try:
        document = json.loads("\n".join(read_text_lines(path)), parse_int=float, parse_constant=str)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = "the JSON is cut off or broken. Export it again."
        raise FileError(path, cause, line=getattr(error, "lineno", None)) from None
    match document:
        case {"segments": [*found]} | {"transcription": [*found]} | {"chunks": [*found]} | [*found]:
            return found
    cause = 'this JSON is not a transcript. It needs "segments", each with "start" and "text".'
    raise FileError(path, cause)


def _timed_text(segment: object) -> tuple[float, float | None, str, str] | None:
    if not isinstance(segment, dict):
        return None
    end, speaker = segment.get("end"), segment.get("speaker")
    match segment:
        case {"text": str(text), "offsets": {"from": float(start), "to": float(stop)}}:
            start, end = start / 1000, stop / 1000
        case {"text": str(text), "timestamp": [float(start), stop]}:
            end = stop
        case {"text": str(text), "start": float(start)}:
            pass
        case _:
            return None
    if isinstance(speaker, float):
        speaker = f"Speaker {speaker:g}"
    return start, end if isinstance(end, float) else None, text, str(speaker or "")
